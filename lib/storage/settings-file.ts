import { originOf, serverAddress } from '@/lib/model/address';
import type { Secrets, Settings } from '@/lib/model/settings';
import { parseSettings } from './settings-format';

const MAX_BYTES = 2 ** 20;

/** An address stored by a script may still carry a token or a password, which this drops. */
export function exportable({ version, connections, alerts, log }: Settings): Settings {
  const clean = connections.map((each) => ({ ...each, url: serverAddress(each.url, true) ?? '' }));
  return { version, connections: clean, alerts, log };
}

/** Rejects with the reason, in words for the user. */
export async function readSettingsFile(file: Blob): Promise<Settings> {
  if (file.size > MAX_BYTES)
    throw new Error('The file is over 1 MB, so it is not a settings file.');
  const text = await file.text();
  if (!text.trim()) throw new Error('The file is empty.');
  let stored: unknown;
  try {
    stored = JSON.parse(text);
  } catch (error) {
    throw new Error(`The file is not JSON in UTF-8: ${(error as Error).message}.`);
  }
  if (!Array.isArray((stored as Partial<Settings> | null)?.connections)) {
    throw new Error('The file has no list of connections, so it is not a settings export.');
  }
  const { settings, problem } = parseSettings(stored);
  if (problem) throw new Error(problem);
  return exportable(settings);
}

/** Connections are matched by id, or else by server. Those that the file does not name stay. */
export function mergeImported(imported: Settings, current: Settings, secrets: Secrets): void {
  const unmatched = new Set(current.connections);
  const named = new Set(imported.connections.map(({ id }) => id));
  for (const connection of imported.connections) {
    const { id, kind, url } = connection;
    const known = [...unmatched];
    const old =
      known.find((other) => other.id === id) ??
      known.find((other) => !named.has(other.id) && other.kind === kind && other.url === url);
    // A file must not be able to send a stored secret to another server.
    if (!old || originOf(old.url) !== originOf(url)) delete secrets[id];
    if (old) {
      unmatched.delete(old);
      Object.assign(old, connection, { id: old.id });
    } else current.connections.push(connection);
  }
  current.alerts = imported.alerts;
  current.log = imported.log;
}
