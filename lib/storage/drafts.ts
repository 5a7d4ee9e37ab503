import { browser } from 'wxt/browser';

const VERSION = 1;
const PREFIX = 'draft:';

interface StoredDraft {
  version: number;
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
    [PREFIX + key]: { version: VERSION, value } satisfies StoredDraft,
  });
}

export function eraseDrafts(keys: string[]): Promise<void> {
  return browser.storage.local.remove(keys.map((key) => PREFIX + key));
}
