import { browser } from 'wxt/browser';
import type { Decision } from '@/lib/model/inbox';

export const HISTORY_LIMIT = 1_000;
const VERSION = 1;

/** Stored under `history`, and exported as it is. Newest first. */
export interface History {
  version: number;
  decisions: Decision[];
}

export async function readHistory(): Promise<History> {
  const { history } = await browser.storage.local.get('history');
  return (history as History | undefined) ?? { version: VERSION, decisions: [] };
}

export function onHistoryChange(listener: () => void): () => void {
  const filter = (changes: object): void => {
    if ('history' in changes) listener();
  };
  browser.storage.local.onChanged.addListener(filter);
  return () => browser.storage.local.onChanged.removeListener(filter);
}

/** Takes decisions oldest first. */
export async function recordDecisions(added: Decision[]): Promise<void> {
  await navigator.locks.request('history', async () => {
    const { version, decisions } = await readHistory();
    if (version !== VERSION) return;
    const all = [...added.toReversed(), ...decisions].slice(0, HISTORY_LIMIT);
    await browser.storage.local.set({ history: { version, decisions: all } satisfies History });
  });
}

export async function clearHistory(): Promise<void> {
  await navigator.locks.request('history', () => browser.storage.local.remove('history'));
}
