import { serverAddress } from '@/lib/model/address';
import type { Backend } from '@/lib/model/backend';
import type { Connection, Problem } from '@/lib/model/connection';

/** A stored connection made ready for its backend, or the reason that it cannot be used. */
export type Prepared = { connection: Connection } & (
  | { backend: Backend; secret: string; problem?: undefined }
  | { problem: Problem }
);

/** Settings may be written by a script or by hand, so they are tidied here as a form would. */
export async function prepare(
  stored: Connection,
  secret: string,
  backends: ReadonlyMap<string, Backend>,
  mayReach: (url: string) => Promise<boolean>,
): Promise<Prepared> {
  const refuse = (cause: Problem['cause'], message: string): Prepared => ({
    connection: stored,
    problem: { cause, message },
  });
  const backend = backends.get(stored.kind);
  if (!backend) return refuse('misconfigured', `“${stored.kind}” is not a known kind of server.`);
  const { keepsPath, fields } = backend.profile;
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
  const connection = { ...stored, url, options: { ...defaults, ...stored.options } };
  return { connection, backend, secret: secret.trim() };
}
