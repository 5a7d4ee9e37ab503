import type { Step } from '@/lib/model/decoder';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { RESOLUTION_TEXT, type Resolution } from '@/lib/model/resolution';
import { oneLine } from '@/lib/model/text';
import { requestIdOf } from '@/lib/protocol/relay';
import type { RecordEvent } from '../record';
import type { Row } from './row';

/** Something that Copilot asks a person. A `form` is an MCP server's, and is never logged. */
export interface Wait {
  type: 'permission' | 'question' | 'plan' | 'form';
  /** A permission's request id, since one call can ask several times. Otherwise the call's id. */
  key: string;
  callId?: string;
  data: JsonRecord;
}

/** Questions and plans are logged only as tool calls that stay open. */
const ASKING_TOOLS = new Map<unknown, Wait['type']>([
  ['ask_user', 'question'],
  ['exit_plan_mode', 'plan'],
]);

/** By how a permission's result begins, or what the model is told of a question or a plan. */
const RESOLUTIONS: [RegExp, Resolution][] = [
  [/^approved/, 'allowed'],
  [/^denied/, 'denied'],
  [/^cancelled/, 'cancelled'],
  [/^User responded/, 'answered'],
  [/^(User cancelled|The user is not available)/, 'skipped'],
  [/^Plan approved/, 'approved'],
  [/^Plan not approved\. User feedback/, 'changes-requested'],
];

function resolutionIn(text: unknown): Resolution | undefined {
  return RESOLUTIONS.find(([pattern]) => pattern.test(String(text)))?.[1];
}

export function waitIn({ type, data }: Row): Wait | undefined {
  if (type === 'permission.requested' && !data.resolvedByHook) {
    const callId = asString(asRecord(data.permissionRequest).toolCallId);
    return { type: 'permission', key: String(data.requestId), callId, data };
  }
  const asked = type === 'tool.execution_start' && ASKING_TOOLS.get(data.toolName);
  const callId = String(data.toolCallId);
  return asked ? { type: asked, key: callId, callId, data: asRecord(data.arguments) } : undefined;
}

function labelOf({ type, data }: Wait): string {
  if (type === 'plan') return 'Review a plan';
  if (type === 'question') return 'Answer a question';
  const { fullCommandText, fileName, path, url, toolName, kind } = asRecord(data.permissionRequest);
  return oneLine(`Allow ${fullCommandText ?? fileName ?? path ?? url ?? toolName ?? kind}`);
}

type Description = Omit<RecordEvent, 'type'>;

/** Follows what one agent waits on. Each start and end is an event of its own. */
export class Waits {
  readonly #open = new Map<string, Wait>();

  constructor(private readonly sessionId: string) {}

  read(row: Row): Description[] {
    const { type, data } = row;
    const wait = waitIn(row);
    if (wait) {
      this.#open.set(wait.key, wait);
      const label = labelOf(wait);
      return [this.#event(wait, label, { action: 'start', label, callId: wait.callId })];
    }
    const result = asRecord(data.result);
    switch (type) {
      case 'permission.completed':
        return this.#end(({ key }) => key === data.requestId, resolutionIn(result.kind));
      case 'tool.execution_complete':
        return this.#end(({ callId }) => callId === data.toolCallId, resolutionIn(result.content));
      // Copilot cancels each permission itself, but may never complete an open call.
      case 'abort':
        return this.#end((open) => open.type !== 'permission', 'withdrawn');
      case 'session.shutdown':
      case 'session.resume':
        return this.#end(() => true, 'withdrawn');
      default:
        return [];
    }
  }

  #end(isOver: (wait: Wait) => boolean, resolution: Resolution | undefined): Description[] {
    return [...this.#open.values()].filter(isOver).map((wait) => {
      this.#open.delete(wait.key);
      const summary = resolution ? RESOLUTION_TEXT[resolution] : 'No longer asked';
      return this.#event(wait, summary, { action: 'end', resolution });
    });
  }

  #event({ key }: Wait, summary: string, step: Omit<Step, 'kind'>): Description {
    const id = requestIdOf(this.sessionId, key);
    return { family: 'request', summary, steps: [{ kind: 'request', id, ...step }] };
  }
}
