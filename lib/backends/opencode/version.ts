import type { Access } from '@/lib/engine/driver';
import { asRecord, asString } from '@/lib/model/json';
import { exchange } from '@/lib/stream/http';
import { basicClient } from './http';
import { expiryOf } from './v2/token';

export type Version = 1 | 2;

/** Where the service of version 2 listens by default: on Windows, and elsewhere. */
const SERVICE_PORTS = ['28894', '49374'];

/** Only for wording the cure, while nothing answers. */
export function guessVersion({ connection, secret }: Access): Version {
  return expiryOf(secret) || SERVICE_PORTS.includes(new URL(connection.url).port) ? 2 : 1;
}

async function ask(access: Access, signal?: AbortSignal): Promise<Version | undefined> {
  const client = basicClient(access, 'opencode', signal);
  const { url } = access.connection;
  const info = await exchange(client, `${url}/api/info`);
  const { version, pid } = asRecord(info.json);
  if (asString(version) && pid !== undefined) return 2;
  if (info.status >= 500) return undefined;
  if (info.status !== 401) return 1;
  // Both refuse a wrong password alike, but version 2 shows its web UI to anyone.
  const health = await exchange(client, `${url}/global/health`);
  return health.status === 200 && health.json === undefined ? 2 : 1;
}

/** Nothing, if the server is down or starting. The chosen driver then reports why. */
export function askVersion(access: Access, signal?: AbortSignal): Promise<Version | undefined> {
  return ask(access, signal).catch(() => undefined);
}
