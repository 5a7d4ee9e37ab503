import * as v from 'valibot';
import { browser } from 'wxt/browser';
import type { SavedTurns } from '@/lib/model/saved-turns';
import { parseJson } from '@/lib/model/text';
import { saveOrRetry } from './save-failures';

const VERSION = 1;
/** In `storage.session`. The browser empties that on every update, so they need no version. */
const CHECKPOINT_KEYS = ['requests', 'sessions', 'alerts'] as const;

/** What the next worker starts from. Only the parts that outlive the browser have a stable shape. */
export interface WorkerState extends Partial<Record<(typeof CHECKPOINT_KEYS)[number], object>> {
  /** A line for each open request, by server. */
  seen?: Record<string, object[]>;
  /** The keys of the requests that the person put away. */
  dismissed?: string[];
  /** By connection id. */
  turns?: Record<string, SavedTurns>;
}

interface Stored {
  waiting?: { version: number; requests: WorkerState['seen'] };
  dismissed?: { version: number; keys: WorkerState['dismissed'] };
  turns?: { version: number; connections?: object };
}

const OrderSchema = v.object({
  sessionId: v.string(),
  call: v.object({ commandId: v.string(), attemptId: v.string() }),
});
const TurnSchema = v.object({
  key: v.string(),
  sessionId: v.string(),
  ending: v.picklist(['finished', 'failed', 'interrupted']),
  endedAt: v.number(),
  stillRunning: v.array(v.string()),
  source: v.object({ ancestry: v.array(v.string()) }),
});
const SavedTurnsSchema = v.object({
  marks: v.array(v.tuple([v.string(), v.object({ at: v.number() })])),
  waiting: v.array(TurnSchema),
  closed: v.array(v.object({ key: v.string(), session: v.string() })),
  orders: v.array(OrderSchema),
  queued: v.optional(
    v.array(v.object({ sessionId: v.string(), id: v.string(), text: v.string() })),
  ),
});

/** The text last written under each key, so that an unchanged part is not written again. */
const written = new Map<string, string | undefined>();
/** The keys that a later release wrote. They are neither read nor replaced. */
let foreign = new Set<string>();

export async function readWorkerState(): Promise<WorkerState> {
  const [checkpoint, stored] = await Promise.all([
    browser.storage.session.get([...CHECKPOINT_KEYS]),
    browser.storage.local.get(['waiting', 'dismissed', 'turns']) as Promise<Stored>,
  ]);
  const newer = Object.entries(stored).filter(([, part]) => part?.version > VERSION);
  foreign = new Set(newer.map(([key]) => key));
  written.clear();
  const { waiting, dismissed, turns } = stored;
  // A damaged record must not keep the worker, and with it the badge, from starting.
  const connections = Object.entries(
    (turns?.version === VERSION && turns.connections) || {},
  ).filter(([, saved]) => v.is(SavedTurnsSchema, saved));
  return {
    ...Object.fromEntries(
      Object.entries(checkpoint).map(([key, text]) => [key, parseJson(String(text))]),
    ),
    seen: waiting?.version === VERSION ? waiting.requests : undefined,
    dismissed: dismissed?.version === VERSION ? dismissed.keys : undefined,
    turns: Object.fromEntries(connections),
  };
}

export function saveWorkerState({ seen, dismissed, turns, ...checkpoint }: WorkerState): void {
  for (const [key, value] of Object.entries(checkpoint)) saveCheckpoint(key, value);
  const hasSeen = Object.values(seen ?? {}).some(({ length }) => length > 0);
  const hasTurns = Object.keys(turns ?? {}).length > 0;
  if (seen) saveLasting('waiting', 'History', hasSeen ? { requests: seen } : undefined);
  if (dismissed) saveLasting('dismissed', 'dismissed requests', { keys: dismissed });
  if (turns) saveLasting('turns', 'waiting turns', hasTurns ? { connections: turns } : undefined);
}

/** Notes that `text` is about to be written. Returns false if it has been written already. */
function noteWrite(key: string, text: string | undefined): boolean {
  if (written.has(key) && written.get(key) === text) return false;
  written.set(key, text);
  return true;
}

function saveCheckpoint(key: string, value: object): void {
  // As text, which takes less of the quota, is quicker to pass, and keeps lone surrogates.
  const text = JSON.stringify(value);
  if (!noteWrite(key, text)) return;
  // Past the quota, starting afresh is safer than starting from an outdated copy.
  void browser.storage.session
    .set({ [key]: text })
    .catch(() => browser.storage.session.remove(key));
}

/** `what` names the part to the person, if it cannot be saved. */
function saveLasting(key: keyof Stored, what: string, content: object | undefined): void {
  if (foreign.has(key) || !noteWrite(key, JSON.stringify(content))) return;
  const { local } = browser.storage;
  const write = (): Promise<void> =>
    content ? local.set({ [key]: { version: VERSION, ...content } }) : local.remove(key);
  void saveOrRetry(what, write, key);
}
