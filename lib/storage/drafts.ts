import { browser } from 'wxt/browser';

const VERSION = 1;
const PREFIX = 'draft:';
const ABANDONED_AFTER_MS = 90 * 86_400_000;

interface StoredDraft {
  version: number;
  savedAt: number;
  value: unknown;
}

/** Drafts are named by a request's key, or by a session's key for a message. */
export async function readDraft<Value>(key: string): Promise<Value | undefined> {
  const stored = await browser.storage.local.get(PREFIX + key);
  const draft = stored[PREFIX + key] as StoredDraft | undefined;
  return draft?.version === VERSION ? (draft.value as Value) : undefined;
}

/** Pages write this themselves on each keystroke, so it does not depend on the worker. */
export function saveDraft(key: string, value: unknown): Promise<void> {
  return browser.storage.local.set({
    [PREFIX + key]: { version: VERSION, savedAt: Date.now(), value } satisfies StoredDraft,
  });
}

export function eraseDrafts(keys: string[]): Promise<void> {
  return browser.storage.local.remove(keys.map((key) => PREFIX + key));
}

/** A request settled while the browser was closed leaves its draft behind, as does a deleted session. */
export async function eraseAbandonedDrafts(): Promise<void> {
  const cutoff = Date.now() - ABANDONED_AFTER_MS;
  const abandoned = Object.entries(await browser.storage.local.get(null)).filter(
    ([key, draft]) => key.startsWith(PREFIX) && (draft as StoredDraft).savedAt < cutoff,
  );
  await browser.storage.local.remove(abandoned.map(([key]) => key));
}
