// What the relay and its Copilot extension say to each other.
import * as v from 'valibot';

export const AGENT_ID = 'copilot';
export const EXTENSION_NAME = 'session-companion';

const id = v.string();
const feedback = v.optional(v.string());

const GrantSchema = v.variant('kind', [
  v.strictObject({ kind: v.literal('write') }),
  v.strictObject({ kind: v.literal('commands'), commandIdentifiers: v.array(id) }),
  v.strictObject({ kind: v.literal('mcp'), serverName: id, toolName: id }),
]);

/**
 * All that the extension does for the relay. Copilot would also let it run commands and change
 * settings, and uses up a request on an answer of an unknown kind, so the schemas are strict.
 */
export const CallSchema = v.variant('type', [
  v.strictObject({
    type: v.literal('permission'),
    requestId: id,
    result: v.variant('kind', [
      v.strictObject({ kind: v.literal('approve-once') }),
      v.strictObject({ kind: v.literal('approve-for-session'), approval: GrantSchema }),
      v.strictObject({ kind: v.literal('reject'), feedback }),
    ]),
  }),
  v.strictObject({
    type: v.literal('form'),
    requestId: id,
    result: v.strictObject({
      action: v.picklist(['accept', 'decline', 'cancel']),
      content: v.optional(v.unknown()),
    }),
  }),
  v.strictObject({
    type: v.literal('plan'),
    requestId: id,
    result: v.variant('approved', [
      // Without an action, Copilot may choose autopilot.
      v.strictObject({ approved: v.literal(true), selectedAction: v.literal('interactive') }),
      v.strictObject({ approved: v.literal(false), feedback }),
    ]),
  }),
  v.strictObject({ type: v.literal('message'), text: v.string() }),
  v.strictObject({ type: v.literal('stop') }),
]);

/** An open question, plan or MCP form. The log does not have the id that answers it. */
const DialogSchema = v.object({
  type: v.picklist(['form', 'plan']),
  data: v.looseObject({ requestId: id }),
});

const ResultSchema = v.union([v.object({ isTaken: v.boolean() }), v.object({ error: v.string() })]);

export const ReportSchema = v.object({
  sessionId: id,
  /** Each report has a connection of its own, so a later one can arrive first. */
  sentAt: v.number(),
  dialogs: v.array(DialogSchema),
  /** Present if the extension waits for a call as the reply. It has the last call's result. */
  poll: v.optional(v.object({ result: v.optional(ResultSchema) })),
});

export type Call = v.InferOutput<typeof CallSchema>;
export type Dialog = v.InferOutput<typeof DialogSchema>;
export type Grant = v.InferOutput<typeof GrantSchema>;
export type Report = v.InferOutput<typeof ReportSchema>;
export type Result = v.InferOutput<typeof ResultSchema>;
/** What a call that answers a request of this type carries. */
export type Reply<Type = 'permission' | 'form' | 'plan'> = Extract<
  Call,
  { type: Type; result: unknown }
>['result'];
