import { browser } from 'wxt/browser';
import type { Saved } from '@/lib/inbox/companion';

const VERSION = 1;

/** The parts that outlive the browser, by their key in `storage.local`. */
interface Lasting {
  waiting?: { version: number; requests: Saved['seen'] };
  dismissed?: { version: number; keys: Saved['dismissed'] };
}

const written = new Map<string, string>();

export async function readWorkerState(): Promise<Saved> {
  // The browser empties `storage.session` on every update, so no older format can be met there.
  const [checkpoint, { waiting, dismissed }] = await Promise.all([
    browser.storage.session.get(['requests', 'sessions', 'alerts']),
    browser.storage.local.get(['waiting', 'dismissed']) as Promise<Lasting>,
  ]);
  return {
    ...Object.fromEntries(
      Object.entries(checkpoint).map(([key, text]) => [key, JSON.parse(String(text))]),
    ),
    seen: waiting?.version === VERSION ? waiting.requests : undefined,
    dismissed: dismissed?.version === VERSION ? dismissed.keys : undefined,
  };
}

export function saveWorkerState({ seen, dismissed, ...checkpoint }: Saved): void {
  // As text, which takes less of the quota, is quicker to pass, and keeps lone surrogates.
  for (const [key, value] of Object.entries(checkpoint))
    write('session', key, JSON.stringify(value));
  if (seen && Object.values(seen).flat().length > 0)
    write('local', 'waiting', { version: VERSION, requests: seen });
  else if (seen) write('local', 'waiting', undefined);
  if (dismissed) write('local', 'dismissed', { version: VERSION, keys: dismissed });
}

function write(area: 'session' | 'local', key: string, value: unknown): void {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  if (written.has(key) && written.get(key) === text) return;
  written.set(key, text);
  const remove = (): Promise<void> => browser.storage[area].remove(key);
  // Past the quota, starting afresh is safer than starting from an outdated copy.
  void (value === undefined ? remove() : browser.storage[area].set({ [key]: value }).catch(remove));
}
