import { serverAddress } from '@/lib/model/address';
import type { Connection, Pairing } from '@/lib/model/connection';
import type { Secrets, Settings } from '@/lib/model/settings';

type Server = Pick<Connection, 'kind' | 'url'>;

export function newConnection(
  basics: Pick<Connection, 'kind' | 'name' | 'url' | 'options'>,
): Connection {
  return { id: crypto.randomUUID(), paused: false, muted: false, alertDelaySeconds: 0, ...basics };
}

export function isSameServer(a: Server, b: Server): boolean {
  const [first, second] = [a, b].map(({ url }) =>
    serverAddress(url, true)?.replace(/\/\/localhost(?=[:/]|$)/, '//127.0.0.1'),
  );
  return a.kind === b.kind && first === second;
}

/** Adds the server's host and port to a name that another connection has. */
export function distinctName(name: string, url: string, connections: Connection[]): string {
  return connections.some((other) => other.name === name) ? `${name} ${new URL(url).host}` : name;
}

/**
 * Adds the paired server. A known one is renewed and resumed, and keeps its name and options. Any
 * further connection to that server, or to that address, could never work again and is removed.
 */
export function savePairing(
  kind: string,
  { name, url, secret, renews = [] }: Pairing,
  settings: Settings,
  secrets: Secrets,
): { id: string; name: string; renewed: boolean } {
  const { connections } = settings;
  const [known, ...replaced] = new Set([
    ...connections.filter(({ id }) => renews.includes(id)),
    ...connections.filter((other) => isSameServer(other, { kind, url })),
  ]);
  const connection =
    known ?? newConnection({ kind, name: distinctName(name, url, connections), url, options: {} });
  if (known) Object.assign(known, { url, paused: false });
  else connections.push(connection);
  secrets[connection.id] = secret;
  settings.connections = connections.filter((other) => !replaced.includes(other));
  for (const { id } of replaced) delete secrets[id];
  return { id: connection.id, name: connection.name, renewed: known !== undefined };
}
