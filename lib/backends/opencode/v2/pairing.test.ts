import { expect, test } from 'vitest';
import { fetchFrom } from '@/lib/backends/testing/network';
import { finish, pass } from '@/lib/inbox/testing/rig';
import { opencode } from '..';
import { pair } from './pairing';
import { ADDRESS, simulated } from './testing/simulated';

const DAY_S = 86_400;
const stopped = () => Promise.reject(new TypeError('Failed to fetch'));
const problem = (cause: string, words: RegExp) => ({
  cause,
  message: expect.stringMatching(words),
});

test('a link is redeemed by one request, and then names its cure', async () => {
  const { server, connect } = simulated();
  const link = new URL(`${ADDRESS}/auth/connect/${server.auth.newCode()}`);
  expect(opencode.manifest.isPairingLink?.(link)).toBe(true);
  const { url, secret } = await pair(link, fetchFrom(server));
  expect([url, server.log.length]).toEqual([ADDRESS, 1]);
  expect((await connect({ secret })).status).toEqual({ state: 'online' });
  await expect(pair(link, fetchFrom(server))).rejects.toMatchObject(
    problem('wrong-secret', /used already.*opencode pair/),
  );
  await expect(pair(link, stopped)).rejects.toMatchObject(
    problem('unreachable', /opencode service start/),
  );
});

test('an ageing token is renewed once, unseen by the log, and a fresh one is not', async () => {
  const { server, connect } = simulated();
  const old = server.auth.newToken(DAY_S);
  const rig = await connect({ secret: old });
  await pass(120_000);
  expect(Number.parseInt(rig.options.secret ?? '', 10) - Number.parseInt(old, 10)).toBe(29 * DAY_S);
  expect(server.log.filter((line) => line === 'POST /api/pair')).toHaveLength(1);
  expect(rig.logged.filter(({ origin }) => origin === 'reply')).toEqual([]);
  expect(rig.status).toEqual({ state: 'online' });
});

test('each refusal, and a stopped service, names its cure', async () => {
  const { server, connect } = simulated();
  const [expired, revoked] = [server.auth.newToken(-1), server.auth.newToken()];
  server.auth.password = 'changed';
  for (const [options, expected] of [
    [{ secret: expired }, problem('wrong-secret', /expired.*opencode pair/)],
    [{ secret: revoked }, problem('wrong-secret', /password changed.*opencode pair/)],
    [{ secret: 'typo' }, problem('wrong-secret', /opencode service get password/)],
    [{ secret: '' }, problem('wrong-secret', /opencode pair/)],
    [{ fetch: stopped }, problem('unreachable', /opencode service start/)],
  ] as const) {
    const rig = await connect(options);
    expect(rig.status).toMatchObject({ state: 'offline', problem: expected });
    const { secret = '', fetch = stopped } = rig.options;
    const access = { connection: { url: ADDRESS, options: {} } as never, secret, fetch };
    await expect(finish(opencode.test(access).catch((error) => error))).resolves.toMatchObject(
      expected,
    );
  }
});
