import { browser } from 'wxt/browser';
import type { Saved } from '@/lib/inbox/companion';

// The browser empties `storage.session` on every update, so no older format can ever be met here.
const written = new Map<string, string>();

export async function readWorkerState(): Promise<Saved> {
  return browser.storage.session.get(['state', 'memories']);
}

export function saveWorkerState(part: Saved): void {
  for (const [key, value] of Object.entries(part)) {
    const text = JSON.stringify(value);
    if (written.get(key) === text) continue;
    written.set(key, text);
    // Past the quota, starting afresh is safer than starting from an outdated copy.
    browser.storage.session.set({ [key]: value }).catch(() => browser.storage.session.remove(key));
  }
}
