import { originOf, serverAddress } from '@/lib/model/address';
import type { Connection, Manifest } from '@/lib/model/connection';
import type { Secrets, Settings } from '@/lib/model/settings';
import { isSameServer } from '@/lib/storage/connections';

/** Only what the person changed in a form, so that saving undoes no change made elsewhere. */
export type Edits = Partial<Pick<Connection, 'name' | 'url' | 'alertDelaySeconds' | 'options'>> & {
  secret?: string;
};

export interface Credentials {
  connection: Connection;
  secret: string;
}

export function applyEdits(stored: Credentials, { secret, ...edits }: Edits): Credentials {
  const options = { ...stored.connection.options, ...edits.options };
  const connection = { ...stored.connection, ...edits, options };
  // A stored secret never follows its connection to another server.
  const isSameOrigin = originOf(connection.url) === originOf(stored.connection.url);
  return { connection, secret: secret ?? (isSameOrigin ? stored.secret : '') };
}

/** A form's values as they will be stored, or what is wrong with them. */
export function validate(typed: Credentials, manifest: Manifest): Credentials | string {
  const { connection } = typed;
  const secret = typed.secret.trim();
  if (!connection.url.trim()) return 'Enter the server’s address.';
  const url = serverAddress(connection.url, manifest.keepsPath, manifest.serverPath);
  if (!url)
    return 'That is not an http or https address. It should look like http://127.0.0.1:4096.';
  if (manifest.secret?.required && !secret) return `Enter the ${manifest.secret.label}.`;
  const options = Object.fromEntries(
    Object.entries(connection.options).map(([key, value]) => [
      key,
      typeof value === 'string' ? value.trim() : value,
    ]),
  );
  const name = connection.name.trim() || manifest.label;
  return { connection: { ...connection, url, name, options }, secret };
}

/** The connection as it is stored now, or `initial` if it is new or was removed meanwhile. */
export function currentOf(initial: Connection, settings: Settings, secrets: Secrets): Credentials {
  const connection = settings.connections.find(({ id }) => id === initial.id) ?? initial;
  return { connection, secret: secrets[initial.id] ?? '' };
}

/** Throws, changing nothing, if another connection is the same. */
export function putConnection(
  { connection, secret }: Credentials,
  { connections }: Settings,
  secrets: Secrets,
): void {
  const { id } = connection;
  const duplicate = connections.find(
    (other) =>
      other.id !== id && isSameServer(other, connection) && (secrets[other.id] ?? '') === secret,
  );
  if (duplicate) {
    throw new Error(
      `“${duplicate.name}” already connects to this server, and its requests would count twice.`,
    );
  }
  const index = connections.findIndex((other) => other.id === id);
  connections[index < 0 ? connections.length : index] = connection;
  if (secret) secrets[id] = secret;
  else delete secrets[id];
}
