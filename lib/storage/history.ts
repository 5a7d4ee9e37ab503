import { browser } from 'wxt/browser';
import type { Decision, SettledRequest } from '@/lib/model/inbox';
import { RESOLUTION_TEXT } from '@/lib/model/resolution';
import { oneLine } from '@/lib/model/text';
import { detailsOf, type HistoryDetails, jsonBytes } from './history-details';

export const HISTORY_LIMIT = 1_000;
/** For the details of all rows together. The History view loads and searches them all. */
export const DETAILS_BUDGET_BYTES = 3_000_000;
const VERSION = 1;

interface StoredRow extends Decision {
  agent?: string;
  project?: string;
  branch?: string;
  /** Details have a storage key of their own, so that appending a row rewrites none of them. */
  detailsRef?: { key: string; bytes: number };
}

export type HistoryRow = Omit<StoredRow, 'detailsRef'> & { details?: HistoryDetails };

/** Newest first. This is also the format of the export. */
export interface DecisionHistory<Row = HistoryRow> {
  version: number;
  decisions: Row[];
}

async function readRows(): Promise<DecisionHistory<StoredRow>> {
  const { history } = await browser.storage.local.get('history');
  return (history as DecisionHistory<StoredRow>) ?? { version: VERSION, decisions: [] };
}

function detailsKeys(rows: StoredRow[]): string[] {
  return rows.flatMap(({ detailsRef }) => detailsRef?.key ?? []);
}

export async function readHistory(): Promise<DecisionHistory> {
  const history = await readRows();
  const stored = await browser.storage.local.get(detailsKeys(history.decisions));
  const decisions = history.decisions.map(({ detailsRef, ...row }) => ({
    ...row,
    details: detailsRef && (stored[detailsRef.key] as HistoryDetails | undefined),
  }));
  // A request that was settled elsewhere is recorded a moment later than one answered here.
  return { ...history, decisions: decisions.sort((a, b) => b.settledAt - a.settledAt) };
}

export function onHistoryChange(listener: () => void): () => void {
  const filter = (changes: object): void => {
    if ('history' in changes) listener();
  };
  browser.storage.local.onChanged.addListener(filter);
  return () => browser.storage.local.onChanged.removeListener(filter);
}

/** Drops the oldest rows past the limit, and the oldest details past the budget. */
function bounded(rows: StoredRow[]): StoredRow[] {
  let bytes = 0;
  return rows.slice(0, HISTORY_LIMIT).map(({ detailsRef, ...row }) => {
    bytes += detailsRef?.bytes ?? 0;
    return detailsRef && bytes <= DETAILS_BUDGET_BYTES ? { ...row, detailsRef } : row;
  });
}

/** Takes requests oldest first. */
export async function recordHistory(settled: SettledRequest[]): Promise<void> {
  const newDetails = new Map<string, HistoryDetails>();
  const added = settled.toReversed().map(({ decision, waiting, answer }): StoredRow => {
    if (!waiting) return decision;
    const [agent, project, branch] = (['agent', 'project', 'branch'] as const).map(
      (name) => oneLine(waiting.source[name] ?? '') || undefined,
    );
    const row = { ...decision, agent, project, branch };
    const details = detailsOf(waiting, answer);
    if (!details) return row;
    const key = `history:${crypto.randomUUID()}`;
    newDetails.set(key, details);
    return { ...row, detailsRef: { key, bytes: jsonBytes(details) } };
  });

  await navigator.locks.request('history', async () => {
    const { version, decisions: older } = await readRows();
    if (version !== VERSION) return;
    // A request that its server lost sight of and found again has one row, with the later outcome.
    const keys = new Set(added.map(({ key }) => key));
    const standing = older.filter(
      ({ key, decision }) => decision !== RESOLUTION_TEXT.unknown || !keys.has(key),
    );
    const decisions = bounded([...added, ...standing]);
    const kept = new Set(detailsKeys(decisions));
    // In this order, a worker that is killed in between leaves no details without a row.
    await browser.storage.local.remove(detailsKeys(older).filter((key) => !kept.has(key)));
    await browser.storage.local.set({
      history: { version, decisions },
      ...Object.fromEntries([...newDetails].filter(([key]) => kept.has(key))),
    });
  });
}

export async function clearHistory(): Promise<void> {
  await navigator.locks.request('history', async () => {
    await browser.storage.local.remove(['history', ...detailsKeys((await readRows()).decisions)]);
  });
}
