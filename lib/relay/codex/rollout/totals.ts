import { asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { SessionInfo } from '@/lib/model/session';
import { countLines } from '../../core/session-summary';
import { factOfRow, rowsBefore } from './files';
import { appliedChanges } from './work';

const MARKS = ['"token_count"', '"turn_context"', '"FileChange"'];

/** What a rollout says of its whole thread. */
export type Totals = Pick<SessionInfo, 'model' | 'usage' | 'context' | 'lines'> & {
  folder?: string;
};

/** What a row says of the present. A later row overrules it. */
function standingOf(row: JsonRecord): Totals {
  const payload = asRecord(row.payload);
  if (row.type === 'turn_context')
    return { model: asString(payload.model), folder: asString(payload.cwd) };
  const info = asRecord(payload.info);
  const used = asNumber(asRecord(info.last_token_usage).total_tokens);
  if (payload.type !== 'token_count' || used === undefined) return {};
  const { input_tokens: input, output_tokens: output } = asRecord(info.total_token_usage);
  return {
    usage: { input: asNumber(input) ?? 0, output: asNumber(output) ?? 0 },
    context: { used, size: asNumber(info.model_context_window) },
  };
}

function linesWith(row: JsonRecord, lines: Totals['lines']): Totals['lines'] {
  const fact = factOfRow(row);
  const changes = fact?.type === 'item' ? appliedChanges(fact.item) : [];
  return changes.length > 0 ? countLines(changes, lines) : lines;
}

export function withRow(totals: Totals, row: JsonRecord): Totals {
  return { ...totals, ...standingOf(row), lines: linesWith(row, totals.lines) };
}

export async function readTotals(path: string, end: number): Promise<Totals> {
  let totals: Totals = {};
  for await (const row of rowsBefore(path, MARKS, end))
    totals = { ...standingOf(row), ...totals, lines: linesWith(row, totals.lines) };
  return totals;
}

export function joinTotals(earlier: Totals, later: Totals): Totals {
  const [a, b] = [earlier.lines, later.lines];
  const lines = a && b ? { added: a.added + b.added, removed: a.removed + b.removed } : (a ?? b);
  return { ...earlier, ...later, lines };
}
