import { formatPatch } from 'diff';
import * as v from 'valibot';
import type { Step } from '@/lib/model/decoder';
import { asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';

const HunksSchema = v.array(
  v.object({
    oldStart: v.number(),
    oldLines: v.number(),
    newStart: v.number(),
    newLines: v.number(),
    lines: v.array(v.string()),
  }),
);

/** For versions that give a refused call no field of its own. */
const REFUSED = /^[^\n]*(The tool use was rejected|Permission (to use|for this) [^\n]* denied)/;
const AUTO_MODE_REASON = /auto mode classifier\. Reason: (.+?)(\. If you have other tasks|\n|$)/;

/** Content is text, or a list of parts. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return stringify(content);
  return content
    .map(asRecord)
    .map(({ type, text }) => asString(text) ?? `[${type}]`)
    .join('\n');
}

/** The change that an `Edit` or a `Write` made, from its row's `toolUseResult`. */
export function changesOf(toolUseResult: unknown): FileChange[] | undefined {
  const { type, filePath: path, content, structuredPatch: hunks } = asRecord(toolUseResult);
  if (typeof path !== 'string') return undefined;
  if (type === 'create') return [{ type: 'change', path, before: null, after: stringify(content) }];
  if (!v.is(HunksSchema, hunks)) return undefined;
  const file = { oldFileName: path, newFileName: path, oldHeader: undefined, newHeader: undefined };
  return [{ type: 'patch', path, patch: formatPatch({ ...file, hunks }) }];
}

/** Why auto mode refused a call, if the call's output says that it did. */
export function autoModeReason(output: string): string | undefined {
  return AUTO_MODE_REASON.exec(output)?.[1];
}

function wasDenied(row: JsonRecord, output: string): boolean {
  const { decision } = asRecord(row.permissionDecision);
  // Claude Code words a call that Esc stopped while it ran like one that was refused.
  if (row.toolCallEnded === 'stopped_during_run' || decision === 'accept') return false;
  return decision === 'reject' || row.toolDenialBeforeRun === true || REFUSED.test(output);
}

/** How a call ended. `block` is the `tool_result` of `row`. */
export function outcomeOf(
  block: JsonRecord,
  row: JsonRecord,
): Pick<Step, 'failed' | 'denied' | 'exitCode'> & { output: string } {
  const output = textOf(block.content);
  if (block.is_error !== true) return { output };
  if (wasDenied(row, output)) return { denied: true, output };
  const exitCode = /^Exit code (\d+)/.exec(output)?.[1];
  return { failed: true, exitCode: exitCode ? Number(exitCode) : undefined, output };
}
