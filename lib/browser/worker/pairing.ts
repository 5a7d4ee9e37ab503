import { backends } from '@/lib/backends';
import { savePairing } from '@/lib/storage/connections';
import { readSettings, updateSettings } from '@/lib/storage/settings';
import { problemOf } from '@/lib/stream/server-error';
import type { PairingResult } from '../background-calls';

/** Redeems and saves in the worker, so that closing the page cannot lose what a spent link gave. */
export async function pair(kind: string, link: string): Promise<PairingResult> {
  try {
    const stored = await readSettings();
    const known = stored.settings.connections
      .filter((connection) => connection.kind === kind)
      .map(({ id }) => ({ id, secret: stored.secrets[id] ?? '' }));
    const pairing = await backends.get(kind)?.pair?.(new URL(link), fetch.bind(undefined), known);
    if (!pairing) return { error: 'This kind of server does not pair by a link.' };
    return await updateSettings((settings, secrets) =>
      savePairing(kind, pairing, settings, secrets),
    );
  } catch (error) {
    return { error: problemOf(error).message };
  }
}
