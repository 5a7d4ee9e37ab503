import type { Backend } from '@/lib/engine/driver';
import type { ResolvedConnection } from '@/lib/engine/resolved-connection';
import { serverAddress } from '@/lib/model/address';
import type { Connection, Problem } from '@/lib/model/connection';

/** Settings may be written by a script or by hand, so they are tidied here as a form would. */
export async function resolveConnection(
  stored: Connection,
  secret: string,
  backends: ReadonlyMap<string, Backend>,
  mayReach: (url: string) => Promise<boolean>,
): Promise<ResolvedConnection> {
  const backend = backends.get(stored.kind);
  const refuse = (cause: Problem['cause'], message: string): ResolvedConnection => ({
    connection: stored,
    backend,
    problem: { cause, message },
  });
  if (!backend) return refuse('misconfigured', `“${stored.kind}” is not a known kind of server.`);
  const { keepsPath, serverPath, fields, label } = backend.manifest;
  const url = serverAddress(stored.url, keepsPath, serverPath);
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
