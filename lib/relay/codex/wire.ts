// What the relay reads of Codex's app-server protocol. `npm run test:agents` checks each of these
// schemas against the types that the pinned Codex generates.
import * as v from 'valibot';

/** A field that has an unexpected type costs only that field. */
function optional<Schema extends v.GenericSchema>(
  schema: Schema,
): v.SchemaWithFallback<v.NullishSchema<Schema, undefined>, undefined> {
  return v.fallback(v.nullish(schema), undefined);
}

const text = optional(v.string());
const number = optional(v.number());

export const ItemSchema = v.looseObject({
  type: v.string(),
  id: v.string(),
  startedAtMs: number,
  completedAtMs: number,
  status: text,
  text,
  content: v.optional(v.unknown()),
  clientId: text,
  questions: optional(
    v.array(v.object({ title: v.string(), options: v.nullish(v.array(v.string())) })),
  ),
  command: text,
  source: text,
  exitCode: number,
  changes: v.optional(v.unknown()),
  agentThreadId: text,
  receiverThreadIds: optional(v.array(v.string())),
});

const ErrorSchema = v.object({ message: v.string(), additionalDetails: text });

export const TurnSchema = v.object({
  id: v.string(),
  status: v.string(),
  error: optional(ErrorSchema),
  startedAt: number,
  completedAt: number,
  items: v.optional(v.array(v.unknown()), []),
});

export const StatusSchema = v.object({
  type: v.string(),
  activeFlags: optional(v.array(v.unknown())),
});

export const ThreadSchema = v.object({
  id: v.string(),
  name: text,
  preview: text,
  cwd: text,
  path: text,
  model: text,
  reasoningEffort: text,
  parentThreadId: text,
  agentNickname: text,
  ephemeral: optional(v.boolean()),
  threadSource: text,
  canAcceptDirectInput: optional(v.boolean()),
  status: optional(StatusSchema),
});

/** What ties any request to its place. Its card reads the rest. */
export const RequestSchema = v.looseObject({
  turnId: text,
  itemId: text,
  approvalId: text,
  kind: text,
  startedAtMs: number,
  networkApprovalContext: v.optional(v.unknown()),
  environmentId: text,
});

const ItemEventSchema = v.object({ turnId: v.string(), item: ItemSchema });
const DeltaSchema = v.object({ itemId: v.string(), delta: v.string() });

/** The parameters of each notification that the relay acts on. */
export const NOTIFICATIONS = {
  'thread/status/changed': v.object({ status: StatusSchema }),
  'thread/name/updated': v.object({ threadName: text }),
  'turn/started': v.object({ turn: TurnSchema }),
  'turn/completed': v.object({ turn: TurnSchema }),
  'item/started': ItemEventSchema,
  'item/completed': ItemEventSchema,
  'item/agentMessage/delta': DeltaSchema,
  'item/plan/delta': DeltaSchema,
  'item/reasoning/summaryTextDelta': DeltaSchema,
  'item/commandExecution/outputDelta': DeltaSchema,
  'item/commandExecution/terminalInteraction': v.object({ itemId: v.string(), stdin: v.string() }),
  'serverRequest/resolved': v.object({ requestId: v.union([v.string(), v.number()]) }),
  error: v.object({ error: ErrorSchema, willRetry: v.boolean() }),
};

const TurnsPageSchema = v.object({ data: v.array(TurnSchema), nextCursor: text });
const IgnoredSchema = v.object({});

/** The result of each call. The relay makes no other, though Codex could also run commands and write files. */
export const RESULTS = {
  initialize: IgnoredSchema,
  'thread/loaded/list': v.object({ data: v.array(v.string()), nextCursor: text }),
  'thread/read': v.object({ thread: ThreadSchema }),
  'thread/resume': v.object({ initialTurnsPage: optional(TurnsPageSchema) }),
  'thread/unsubscribe': IgnoredSchema,
  'thread/turns/list': TurnsPageSchema,
  'thread/backgroundTerminals/list': v.object({
    data: v.array(v.object({ itemId: v.string(), processId: v.string(), command: v.string() })),
  }),
  'thread/backgroundTerminals/terminate': IgnoredSchema,
  'turn/start': v.object({ turn: v.object({ id: v.string() }) }),
  'turn/steer': v.object({ turnId: v.string() }),
  'turn/interrupt': IgnoredSchema,
};

interface UserMessage {
  threadId: string;
  clientUserMessageId: string;
  input: { type: 'text'; text: string; text_elements: [] }[];
}

export interface DefaultMode {
  mode: 'default';
  settings: { model: string; reasoning_effort: string | null; developer_instructions: null };
}

interface TurnsQuery {
  limit: number;
  itemsView: 'full';
}

/** The parameters of each call. */
export interface Calls {
  initialize: {
    clientInfo: { name: string; title: string; version: string };
    capabilities: {
      experimentalApi: boolean;
      requestAttestation: boolean;
      optOutNotificationMethods: string[];
    };
  };
  'thread/loaded/list': { cursor?: string | null };
  'thread/read': { threadId: string };
  'thread/resume': { threadId: string; excludeTurns: true; initialTurnsPage: TurnsQuery };
  'thread/unsubscribe': { threadId: string };
  'thread/turns/list': TurnsQuery & { threadId: string; cursor?: string | null };
  'thread/backgroundTerminals/list': { threadId: string };
  'thread/backgroundTerminals/terminate': { threadId: string; processId: string };
  'turn/start': UserMessage & { collaborationMode?: DefaultMode };
  'turn/steer': UserMessage & { expectedTurnId: string };
  'turn/interrupt': { threadId: string; turnId: string };
}

export type Item = v.InferOutput<typeof ItemSchema>;
export type Turn = v.InferOutput<typeof TurnSchema>;
export type TurnError = v.InferOutput<typeof ErrorSchema>;
export type Status = v.InferOutput<typeof StatusSchema>;
export type ThreadInfo = v.InferOutput<typeof ThreadSchema>;
export type Result<Method extends keyof Calls> = v.InferOutput<(typeof RESULTS)[Method]>;

export type Notification = {
  [Method in keyof typeof NOTIFICATIONS]: {
    method: Method;
    params: v.InferOutput<(typeof NOTIFICATIONS)[Method]>;
  };
}[keyof typeof NOTIFICATIONS];

export interface ServerRequest {
  /** A small number that starts again in each daemon. */
  id: string | number;
  method: string;
  params: v.InferOutput<typeof RequestSchema>;
}

/** Nothing for a method or a shape that the relay does not know. */
export function readNotification(method: string, params: unknown): Notification | undefined {
  if (!Object.hasOwn(NOTIFICATIONS, method)) return undefined;
  const parsed = v.safeParse(NOTIFICATIONS[method as Notification['method']], params);
  return parsed.success ? ({ method, params: parsed.output } as Notification) : undefined;
}
