import { browser } from 'wxt/browser';
import { type Draft, unsentText } from '@/lib/model/draft';
import type { DraftOutcome, SettledRequest } from '@/lib/model/inbox';

const VERSION = 1;
const PREFIX = 'draft:';
const UNSENT_KEY = 'unsent';
const ABANDONED_AFTER_MS = 90 * 86_400_000;

/** Tells this page's own writes, which come back late, from those of another page. */
const writer = crypto.randomUUID();

interface StoredDraft {
  version: number;
  savedAt: number;
  writer?: string;
  value: unknown;
}

/** Text that was typed for a request or a turn which no longer waits, and that did not arrive. */
export interface UnsentText {
  key: string;
  session: string;
  text: string;
  savedAt: number;
}

function draftValue<Value>(stored: unknown): Value | undefined {
  const draft = stored as StoredDraft | undefined;
  return draft?.version === VERSION ? (draft.value as Value) : undefined;
}

/** A draft is named by the key of its request, of its turn for a reply, or of its session. */
export async function readDraft<Value>(key: string): Promise<Value | undefined> {
  return draftValue((await browser.storage.local.get(PREFIX + key))[PREFIX + key]);
}

/** Pages write this themselves on each keystroke, so it does not depend on the worker. */
export function saveDraft(key: string, value: unknown): Promise<void> {
  const draft: StoredDraft = { version: VERSION, savedAt: Date.now(), writer, value };
  return browser.storage.local.set({ [PREFIX + key]: draft });
}

export function eraseDrafts(keys: string[]): Promise<void> {
  return browser.storage.local.remove(keys.map((key) => PREFIX + key));
}

/** Reports what other pages and the worker do to drafts. An erased draft has no value. */
export function watchDrafts(listener: (key: string, value: unknown) => void): void {
  browser.storage.local.onChanged.addListener((changes) => {
    for (const [key, { newValue }] of Object.entries(changes)) {
      const isOwn = (newValue as StoredDraft | undefined)?.writer === writer;
      if (key.startsWith(PREFIX) && !isOwn)
        listener(key.slice(PREFIX.length), draftValue(newValue));
    }
  });
}

function unsentEntries(stored: unknown): UnsentText[] {
  const { version, entries = [] } = (stored ?? {}) as { version?: number; entries?: UnsentText[] };
  return version === VERSION ? entries : [];
}

export async function readUnsent(): Promise<UnsentText[]> {
  return unsentEntries((await browser.storage.local.get(UNSENT_KEY))[UNSENT_KEY]);
}

export function watchUnsent(listener: (entries: UnsentText[]) => void): void {
  void readUnsent().then(listener);
  browser.storage.local.onChanged.addListener(({ [UNSENT_KEY]: change }) => {
    if (change) listener(unsentEntries(change.newValue));
  });
}

/** The worker and the pages both write the list, so each change holds a lock. */
async function updateUnsent(change: (entries: UnsentText[]) => UnsentText[]): Promise<void> {
  await navigator.locks.request(UNSENT_KEY, async () => {
    const entries = change(await readUnsent());
    if (entries.length === 0) await browser.storage.local.remove(UNSENT_KEY);
    else await browser.storage.local.set({ [UNSENT_KEY]: { version: VERSION, entries } });
  });
}

/** Replaces the entries that have the same keys. */
export function saveUnsent(added: UnsentText[]): Promise<void> {
  return updateUnsent((entries) => [
    ...new Map([...entries, ...added].map((entry) => [entry.key, entry])).values(),
  ]);
}

export function eraseUnsent(key: string): Promise<void> {
  return updateUnsent((entries) => entries.filter((entry) => entry.key !== key));
}

/** Erases the drafts of settled requests, and keeps whatever text the server is not known to have. */
export async function settleDrafts(settled: SettledRequest[]): Promise<void> {
  const keys = settled.map(({ decision }) => decision.key);
  const stored = await browser.storage.local.get(keys.map((key) => PREFIX + key));
  const unsent = settled.flatMap(({ decision: { key, session }, answer }) => {
    const text = unsentText(draftValue<Draft>(stored[PREFIX + key]) ?? {}, answer);
    return text ? [{ key, session, text, savedAt: Date.now() }] : [];
  });
  if (unsent.length > 0) await saveUnsent(unsent);
  await eraseDrafts(keys);
}

/** Erases the messages that were delivered, and keeps as unsent those whose turn or queue has gone. */
export async function settleMessages(outcomes: DraftOutcome[]): Promise<void> {
  await navigator.locks.request('settle-messages', async () => {
    for (const outcome of outcomes) {
      const { key } = outcome;
      const draft = await readDraft<{ text?: string }>(key);
      const text = ('text' in outcome ? outcome.text : draft?.text) ?? '';
      if ('session' in outcome) {
        const unsent = { key, session: outcome.session, text, savedAt: Date.now() };
        if (text.trim()) await saveUnsent([unsent]);
        if (draft) await eraseDrafts([key]);
        continue;
      }
      // The person may have gone on typing, or have been handed the text back meanwhile.
      const isDelivered = (typed: string): boolean => typed.trim() === outcome.delivered.trim();
      if (isDelivered(text)) await eraseDrafts([key]);
      // The keys of a session's turns and queued messages begin with the session's own.
      const isOwn = (other: string): boolean => other === key || other.startsWith(`${key}#`);
      await updateUnsent((all) => all.filter((one) => !isOwn(one.key) || !isDelivered(one.text)));
    }
  });
}

/** A deleted session or connection leaves its drafts behind, and unsent text may never be dismissed. */
export async function eraseAbandonedDrafts(): Promise<void> {
  const cutoff = Date.now() - ABANDONED_AFTER_MS;
  const abandoned = Object.entries(await browser.storage.local.get(null)).filter(
    ([key, draft]) => key.startsWith(PREFIX) && (draft as StoredDraft).savedAt < cutoff,
  );
  await browser.storage.local.remove(abandoned.map(([key]) => key));
  await updateUnsent((entries) => entries.filter(({ savedAt }) => savedAt >= cutoff));
}
