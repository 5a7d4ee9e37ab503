import type { ItemKind, Step } from '@/lib/model/decoder';
import { asNumber, asRecord, asString } from '@/lib/model/json';
import type { Ending } from '@/lib/model/session';
import { describeItem } from '@/lib/records/codex/items';
import type { AgentEvent } from '../core/hub';
import type { Message } from './rpc';

const DELTAS = new Map<string, ItemKind & ('message' | 'reasoning' | 'tool')>([
  ['item/agentMessage/delta', 'message'],
  ['item/plan/delta', 'message'],
  ['item/reasoning/summaryTextDelta', 'reasoning'],
  ['item/commandExecution/outputDelta', 'tool'],
]);
const ENDINGS = new Map<unknown, Ending>([
  ['interrupted', 'stopped'],
  ['failed', 'failed'],
]);

/** What a notification about a thread means. */
export function describeNotification({ method, params }: Message): Omit<AgentEvent, 'type'> {
  const kind = DELTAS.get(method);
  if (kind) {
    const delta = asString(params.delta) ?? '';
    const content = kind === 'tool' ? { output: delta } : { text: delta };
    const step: Step = { kind, id: asString(params.itemId), action: 'delta', ...content };
    return { family: kind === 'message' ? 'text' : kind, summary: delta, steps: [step] };
  }
  const turn = asRecord(params.turn);
  const id = asString(turn.id);
  switch (method) {
    case 'item/started':
    case 'item/completed':
      return describeItem(asRecord(params.item), method === 'item/completed');
    case 'turn/started':
      return {
        family: 'run',
        summary: 'Turn started',
        steps: [{ kind: 'turn', id, action: 'start' }],
      };
    case 'turn/completed': {
      const ending = ENDINGS.get(turn.status) ?? 'finished';
      const output = asString(asRecord(turn.error).message);
      const steps: Step[] = [{ kind: 'turn', id, action: 'end', ending, output }];
      return { family: 'run', summary: `Turn ${ending}${output ? `: ${output}` : ''}`, steps };
    }
    case 'error': {
      const label = asString(asRecord(params.error).message);
      const steps: Step[] = params.willRetry ? [{ kind: 'retry', action: 'start', label }] : [];
      return { family: 'run', summary: `Error: ${label}`, steps };
    }
    case 'thread/name/updated': {
      const title = asString(params.threadName);
      return {
        family: 'state',
        summary: `Named “${title ?? ''}”`,
        session: title ? { title } : {},
      };
    }
    case 'thread/tokenUsage/updated': {
      const last = asRecord(asRecord(params.tokenUsage).last);
      const usage = {
        input: asNumber(last.inputTokens) ?? 0,
        output: asNumber(last.outputTokens) ?? 0,
      };
      return { family: 'state', summary: `${usage.input} tokens in, ${usage.output} out`, usage };
    }
    case 'thread/status/changed':
      return { family: 'state', summary: `Status: ${asRecord(params.status).type}` };
    default:
      return { family: 'state', summary: method };
  }
}
