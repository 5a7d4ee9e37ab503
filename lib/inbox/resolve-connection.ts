import { serverAddress } from '@/lib/model/address';
import type { Backend } from '@/lib/model/backend';
import type { Connection, Problem } from '@/lib/model/connection';

/** A stored connection made ready for its backend, or the reason that it cannot be used. */
export type ResolvedConnection = { connection: Connection } & (
  | { backend: Backend; secret: string; problem?: undefined }
  | { problem: Problem }
);

/** Settings may be written by a script or by hand, so they are tidied here as a form would. */
export async function resolveConnection(
  stored: Connection,
  secret: string,
  backends: ReadonlyMap<string, Backend>,
  mayReach: (url: string) => Promise<boolean>,
): Promise<ResolvedConnection> {
  const refuse = (cause: Problem['cause'], message: string): ResolvedConnection => ({
    connection: stored,
    problem: { cause, message },
  });
  const backend = backends.get(stored.kind);
  if (!backend) return refuse('misconfigured', `“${stored.kind}” is not a known kind of server.`);
  const { keepsPath, fields, label } = backend.manifest;
  const url = serverAddress(stored.url, keepsPath);
  if (!url) return refuse('misconfigured', 'The address is not an http or https address.');
  if (!(await mayReach(url))) {
    const { hostname } = new URL(url);
    return refuse(
      'no-permission',
      `The browser has not allowed access to ${hostname}. Grant it in Settings.`,
    );
  }
  const defaults = Object.fromEntries(fields.map((field) => [field.key, field.default]));
  const connection = {
    ...stored,
    url,
    name: stored.name.trim() || label,
    options: { ...defaults, ...stored.options },
  };
  return { connection, backend, secret: secret.trim() };
}

/** A second connection to one server would count each of its requests twice. */
export function rejectDuplicates(all: ResolvedConnection[]): ResolvedConnection[] {
  const names = new Map<string, string>();
  return all.map((resolved) => {
    const { connection } = resolved;
    if (resolved.problem || connection.paused) return resolved;
    const server = [
      connection.kind,
      connection.url.replace('//localhost', '//127.0.0.1'),
      resolved.secret,
    ].join(' ');
    const first = names.get(server);
    names.set(server, first ?? connection.name);
    if (first === undefined) return resolved;
    const message = `“${first}” already connects to this server. Remove one of the two.`;
    return { connection, problem: { cause: 'misconfigured', message } };
  });
}
