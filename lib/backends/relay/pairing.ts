import * as v from 'valibot';
import type { KnownServer, Pairing } from '@/lib/model/connection';
import { oneLine } from '@/lib/model/text';
import { COMMAND, hashOf, renewalProofs } from '@/lib/protocol/relay';
import type { Fetch } from '@/lib/stream/http';
import { ServerError } from '@/lib/stream/server-error';
import { call, relayOrigin } from './api';

const MAX_MACHINE_LENGTH = 40;

// A relay of version 1.1.0 sends only the token.
const ReplySchema = v.object({
  token: v.pipe(v.string(), v.nonEmpty()),
  renewed: v.optional(v.array(v.string()), []),
  machine: v.optional(v.string()),
});

function browserName(): string {
  const agent = globalThis.navigator?.userAgent ?? '';
  const names = Object.entries({ Firefox: 'Firefox', Edg: 'Edge', Chrome: 'Chrome' });
  return names.find(([token]) => agent.includes(`${token}/`))?.[1] ?? 'Browser';
}

export async function pair(link: URL, fetch: Fetch, known: KnownServer[] = []): Promise<Pairing> {
  const { origin, host, port } = relayOrigin(link);
  const code = link.hash.slice(1);
  const proofs = known.map(({ id, secret }) => ({ id, ...renewalProofs(hashOf(secret), code) }));
  const body = { code, name: browserName(), previous: proofs.map(({ browser }) => browser) };
  const remote = `If the link is from another machine, run “ssh -N -L PORT:127.0.0.1:${port} MACHINE” here with a free PORT, and put that PORT in the link in place of ${port}.`;
  const reply = await call({ fetch, credentials: 'omit' }, new URL('/v1/pair', origin), body, {
    unreachable: `No relay answers at ${host}. “${COMMAND} pair” starts it, and prints a new link. ${remote}`,
    'wrong-secret': `This link is wrong, used or expired. Run “${COMMAND} pair” for another. ${remote}`,
  });
  const paired = v.safeParse(ReplySchema, reply);
  if (!paired.success) throw new ServerError('wrong-server', `${host} is not the relay.`);
  const { token, renewed, machine } = paired.output;
  return {
    name: machine ? `${oneLine(machine, MAX_MACHINE_LENGTH)} terminals` : 'Terminals',
    url: origin,
    secret: token,
    renews: proofs.filter(({ relay }) => renewed.includes(relay)).map(({ id }) => id),
  };
}
