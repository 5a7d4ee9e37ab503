import * as v from 'valibot';
import type { Step } from '@/lib/model/decoder';
import {
  asArray,
  asNumber,
  asRecord,
  asString,
  type JsonRecord,
  stringify,
} from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import { describeCall } from '../describe-call';
import type { RecordEvent } from '../record';
import { plainMessage } from './question-reply';

export const ChangesSchema = v.array(
  v.object({
    path: v.string(),
    diff: v.string(),
    kind: v.object({
      type: v.picklist(['add', 'delete', 'update']),
      move_path: v.nullish(v.string()),
    }),
  }),
);

/** The `diff` of a new or a deleted file is its whole text. */
export function fileChanges(changes: v.InferOutput<typeof ChangesSchema>): FileChange[] {
  return changes.map(({ path, diff, kind }): FileChange => {
    if (kind.type === 'add') return { type: 'change', path, before: null, after: diff };
    if (kind.type === 'delete')
      return { type: 'change', path, action: 'delete', before: diff, after: '' };
    const movedTo = kind.move_path ?? undefined;
    // Codex adds a sentence about the move, which is no part of the patch.
    const note = `\n\nMoved to: ${movedTo}`;
    const patch = diff.endsWith(note) ? diff.slice(0, -note.length) : diff;
    return { type: 'patch', path, patch, movedTo };
  });
}

export function textOf(parts: unknown): string {
  return asArray(parts)
    .map((part) => asString(part) ?? asString(asRecord(part).text) ?? `[${asRecord(part).type}]`)
    .join('\n');
}

function toolOf(
  item: JsonRecord,
): Pick<Step, 'label' | 'output' | 'childSessionId'> & { input: unknown } {
  const { type, id: _, status: __, ...fields } = item;
  switch (type) {
    case 'commandExecution': {
      const input = { command: item.command, cwd: item.cwd };
      return { label: 'shell', input, output: asString(item.aggregatedOutput) };
    }
    case 'fileChange': {
      const paths = asArray(item.changes).map((change) => asRecord(change).path);
      return { label: 'apply_patch', input: { path: paths.join(', ') } };
    }
    case 'mcpToolCall': {
      const output = item.error ? stringify(item.error) : textOf(asRecord(item.result).content);
      return { label: `${item.server}.${item.tool}`, input: item.arguments, output };
    }
    case 'collabAgentToolCall': {
      const childSessionId = asString(asArray(item.receiverThreadIds)[0]);
      return { label: asString(item.tool), input: { description: item.prompt }, childSessionId };
    }
    case 'subAgentActivity': {
      const input = { description: `${item.agentPath} ${item.kind}` };
      return { label: 'sub-agent', input, childSessionId: asString(item.agentThreadId) };
    }
    default:
      return { label: asString(type), input: fields };
  }
}

/** The start or the end of one item of a turn. */
export function describeItem(item: JsonRecord, hasEnded: boolean): Omit<RecordEvent, 'type'> {
  const step = { id: asString(item.id), action: hasEnded ? 'whole' : 'start' } as const;
  switch (item.type) {
    case 'userMessage':
    case 'agentMessage':
    case 'plan': {
      const label = item.type === 'userMessage' ? 'user' : 'assistant';
      const text = asString(item.text) ?? plainMessage(textOf(item.content));
      const steps: Step[] = [{ ...step, kind: 'message', label, text }];
      return { family: 'text', summary: text || 'Message started', steps };
    }
    case 'reasoning': {
      const text = textOf(item.summary);
      const steps: Step[] = [{ ...step, kind: 'reasoning', text }];
      return { family: 'reasoning', summary: text || 'Reasoning', steps };
    }
    case 'contextCompaction': {
      const label = 'Compaction';
      return { family: 'state', summary: label, steps: [{ ...step, kind: 'phase', label }] };
    }
    default: {
      const { input, ...tool } = toolOf(item);
      // An MCP call has no status for a denial.
      const isDenied =
        item.status === 'declined' ||
        /^user (rejected|cancelled) MCP tool call/.test(`${asRecord(item.error).message}`);
      const call: Step = {
        ...step,
        ...tool,
        kind: 'tool',
        text: JSON.stringify(input),
        exitCode: asNumber(item.exitCode),
        durationMs: asNumber(item.durationMs),
        failed: item.status === 'failed' && !isDenied,
        denied: isDenied || undefined,
        byUser: item.source === 'userShell' || undefined,
      };
      const changes = v.is(ChangesSchema, item.changes) ? fileChanges(item.changes) : undefined;
      const outcome = hasEnded ? ` (${item.status ?? 'completed'})` : '';
      return { family: 'tool', summary: describeCall(call) + outcome, steps: [call], changes };
    }
  }
}
