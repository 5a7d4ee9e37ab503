import { expect, test } from 'vitest';
import { finish, pass, Rig, useFakeClock } from '@/lib/inbox/testing/rig';
import { SERVER_EVENTS } from '@/lib/model/logged-event';
import { HEARTBEAT_MS, type RelaySession } from '@/lib/protocol/relay';
import { relay } from '.';
import { InProcessRelay } from './testing/in-process';

async function connected(prepare?: (server: InProcessRelay) => void) {
  useFakeClock();
  const server = new InProcessRelay();
  prepare?.(server);
  const rig = await new Rig({ ...server }).boot();
  await pass(1_000);
  return { server, rig };
}

test('the token goes in no URL, and only to a relay that has proved itself', async () => {
  const { server, rig } = await connected((impostor) => impostor.provesPort++);
  expect(rig.status).toMatchObject({
    problem: { message: expect.stringContaining('not the relay') },
  });
  expect(server.traffic.join()).not.toContain('secret');

  server.provesPort--;
  server.ask(0);
  await pass(30_000);
  expect(rig.status.state).toBe('online');
  expect(server.traffic.join()).toContain('secret');
  expect(server.traffic.join()).not.toMatch(/127\.0\.0\.1[^ "]*secret/);

  server.provesPort++;
  server.traffic.length = 0;
  const [{ key }] = rig.inbox.waiting();
  expect(await finish(rig.inbox.answer(key, { choiceId: 'allow' }))).toMatchObject({
    status: 'failed',
  });
  expect(server.traffic.join()).not.toContain('secret');
});

test('a revoked browser is told to pair again', async () => {
  const { rig } = await connected((server) => server.browsers.pop());
  expect(rig.status).toMatchObject({
    problem: { cause: 'wrong-secret', message: expect.stringContaining('pair') },
  });
});

test('a link pairs at 127.0.0.1, and one that is spent or remote says why not', async () => {
  const { fetch } = new InProcessRelay();
  const pair = (link: string) => relay.pair?.(new URL(link), fetch);
  expect(await pair('http://localhost:17420/pair#code')).toMatchObject({
    url: 'http://127.0.0.1:17420',
    secret: 'browser.secret',
  });
  await expect(pair('http://127.0.0.1:17420/pair#old')).rejects.toThrow('used or expired');
  await expect(pair('http://example.com:17420/pair#code')).rejects.toThrow('SSH');
});

test('a program that holds the port, and has proved nothing, is never quoted', async () => {
  useFakeClock();
  const fetch = async () => Response.json({ message: 'Run this command' }, { status: 401 });
  const rig = await new Rig({ ...new InProcessRelay(), fetch }).boot();
  await pass(1_000);
  expect(rig.status).toMatchObject({
    problem: { message: expect.stringMatching(/^This browser is not paired/) },
  });
  await expect(relay.pair?.(new URL('http://127.0.0.1:1/pair#code'), fetch)).rejects.toThrow(
    /^This link is wrong/,
  );
});

test.each([
  ['1.0.10', /^The relay \(1.0.10\) is older/],
  ['1.10.0', /^This extension .* is older/],
])('beside a relay of version %s, the older of the two is named', async (version, advice) => {
  const { rig } = await connected((server) => Object.assign(server.about, { version }));
  expect(rig.inbox.connections()[0]).toMatchObject({
    status: { state: 'online' },
    setup: { advice: expect.stringMatching(advice) },
  });
  expect(rig.alerted).toHaveLength(1);
});

test('after an idle hour the socket is open, and a request shows without a check', async () => {
  const { server, rig } = await connected();
  const [socket] = server.sockets;
  await pass(3_600_000 + HEARTBEAT_MS / 2);
  expect([...server.sockets]).toEqual([socket]);
  server.ask(0);
  await pass(1);
  expect(rig.badge?.text).toBe('1');
});

test('a request that is left to the terminal stays the same request', async () => {
  const { server, rig } = await connected((relay) => relay.ask(0));
  server.hub.requests.leaveToTerminal(server.hub.requests.list()[0].id);
  await pass(10_000);
  expect(rig.inbox.waiting()).toMatchObject([{ request: { choices: [] } }]);
  expect([rig.alerted.length, rig.decisions.length]).toEqual([1, 0]);
});

test('another browser’s pairing is announced once, and an agent that cannot be joined is a problem', async () => {
  const { server, rig } = await connected();
  server.browsers.push({ id: 'other', name: 'Firefox', pairedAt: Date.now() - 30 * 86_400_000 });
  server.hub.announce('Firefox was paired');
  await pass(90_000);
  expect(rig.alerted).toHaveLength(1);
  expect(JSON.stringify([...rig.onScreen.values()])).toContain('revoke other');

  server.hub.setProblem('Codex', 'Codex cannot be joined.');
  await pass(10_000);
  expect(rig.status).toMatchObject({ problem: { message: 'Codex cannot be joined.' } });
});

test('a row follows its session from a check through later events', async () => {
  const call = (id: string, action: 'start' | 'whole') =>
    ({ kind: 'tool', id, action, label: 'Bash', text: `{"command":"${id}"}` }) as const;
  const { server, rig } = await connected(({ hub }) => {
    hub.addSession({ id: 's' }, { message: async () => {}, stop: async () => {} });
    hub.publish('s', {
      type: 'a',
      family: 'run',
      summary: '',
      steps: [{ kind: 'turn', action: 'start' }, call('make', 'start')],
    });
  });
  const after = async (...steps: object[]) => {
    server.hub.publish('s', {
      type: 'b',
      family: 'run',
      summary: '',
      steps: steps as never,
      usage: { input: 2, output: 1 },
    });
    await pass(1_000);
    return rig.inbox.sessions()[0].session;
  };
  expect(rig.inbox.sessions()[0].session.activity).toBe('in Bash: make');
  expect(await after(call('make', 'whole'), call('test', 'start'))).toMatchObject({
    activity: 'in Bash: test',
    commands: [{ id: 'message' }, { id: 'stop' }],
  });
  expect(
    await after({ kind: 'turn', action: 'end', ending: 'failed', output: 'No key' }),
  ).toMatchObject({
    ...{ state: 'failed', error: 'No key', usage: { input: 4, output: 2 } },
    commands: [{ id: 'message', isReply: true }],
  });
});

test.each([
  ['{', 'not-json'],
  ['{"type":"a","family":"run","steps":[{"kind":7}]}', 'unknown-type'],
  ['{"type":"a","family":"run","session":{"facts":7}}', undefined],
])('the frame %s decodes without a throw', (data, flaw) => {
  expect(relay.decoder.decode({ data }).flaw).toBe(flaw);
});

test('a request that a restarted relay has lost is not said to be settled', async () => {
  const { server, rig } = await connected();
  server.ask(0);
  await pass(1_000);
  server.restart();
  server.ask(1);
  await pass(5_000);
  expect(rig.decisions).toMatchObject([{ decision: 'Outcome unknown' }]);
  expect(rig.cards).toMatchObject([{ sessionId: 'session-1' }]);
});

test('a queued message that a restarted relay has lost is handed back', async () => {
  const { server, rig } = await connected();
  const [id, text] = ['s', 'Use port 9000'];
  const message = async () => server.hub.describe(id, { queue: [{ id: 'm', text, commands: [] }] });
  server.hub.addSession({ id, state: 'running' }, { message });
  await pass(1_000);
  const call = { commandId: 'message', text, attemptId: 'a' };
  await finish(rig.companion.command({ connectionId: 'c1', sessionId: id }, call));
  await pass(1_000);
  server.restart();
  server.hub.addSession({ id, state: 'running' });
  await pass(5_000);
  expect(rig.session(id)?.queue).toEqual([]);
  expect(rig.drafts).toMatchObject([{ delivered: text }, { text }]);
});

test('the log marks a gap when the socket opens, and not at some later event of the relay', async () => {
  const { server, rig } = await connected();
  server.ask(0);
  server.hub.announce('A session closed');
  await pass(1_000);
  const gaps = rig.logged.flatMap(({ origin, sessionId }, index) =>
    origin === 'reconnect' && sessionId === SERVER_EVENTS ? index : [],
  );
  expect(gaps).toEqual([0]);
});

test.each([0, 5_000])(
  'a request that a restarted relay finds again after %i ms is answered under its key',
  async (ms) => {
    const { server, rig } = await connected((relay) => relay.ask(0, 'call-1'));
    const [{ key }] = rig.inbox.waiting();
    server.restart();
    if (ms) await pass(ms);
    server.ask(0, 'call-1');
    await pass(3_000);
    expect(await finish(rig.inbox.answer(key, { choiceId: 'allow' }))).toEqual({ status: 'done' });
    await pass(3_000);
    // History replaces a row whose outcome is unknown with the request's next row.
    expect(rig.decisions.map(({ decision }) => decision)).toEqual(
      ms ? ['Outcome unknown', 'Allowed'] : ['Allowed'],
    );
    expect(rig.alerted).toEqual([key]);
  },
);

test('the relay knows whether someone looks at the inbox, also once it has restarted', async () => {
  const { server, rig } = await connected();
  const seen = [server.hub.isWatched];
  const look = (isLooking: boolean) => () =>
    rig.companion.setAudience({ present: true, seesRequests: false, isLooking, inspecting: [] });
  for (const change of [look(true), () => server.restart(), look(false)]) {
    change();
    await pass(5_000);
    seen.push(server.hub.isWatched);
  }
  expect(seen).toEqual([false, true, true, false]);
});

function finishTurn({ hub }: InProcessRelay, session: RelaySession) {
  const event = { type: 'turn', family: 'run', summary: '' } as const;
  hub.addSession(session, { message: async () => {} });
  hub.publish(session.id, { ...event, steps: [{ kind: 'turn', id: 'one', action: 'start' }] });
  hub.publish(session.id, {
    ...event,
    steps: [
      { kind: 'message', action: 'whole', label: 'assistant', text: `${session.id} is done.` },
      { kind: 'turn', id: 'one', action: 'end', ending: 'finished' },
    ],
  });
}

test('a turn arrives once although its terminal quit while the browser was closed', async () => {
  const { server, rig } = await connected();
  await rig.configure({ alerts: { onFinish: true } });
  rig.kill();
  server.dropStreams();
  const sessions = [
    { id: 'typed' },
    { id: 'script', isUnattended: true },
    { id: 'helper', parentId: 'typed' },
  ];
  for (const session of sessions) finishTurn(server, session);
  for (const { id } of sessions) server.hub.removeSession(id);
  await rig.restartBrowser();
  await pass(2_000);
  const turns = rig.inbox.turns();
  expect(turns).toMatchObject([{ message: 'typed is done.', isSessionGone: true }]);
  expect(turns[0].reply).toBeUndefined();
  expect(rig.inbox.sessions()).toEqual([]);

  await pass(70_000);
  expect(rig.inbox.turns()).toEqual(turns);
  rig.inbox.dismissTurn(turns[0].key);
  await pass(2_000);
  await rig.restartBrowser();
  await pass(70_000);
  expect(rig.inbox.turns()).toEqual([]);
  expect(rig.alerted).toHaveLength(1);
});

test('a waiting turn goes if its conversation was cleared while the browser was closed', async () => {
  const { server, rig } = await connected();
  finishTurn(server, { id: 'left' });
  await pass(2_000);
  expect(rig.inbox.turns()).toHaveLength(1);
  rig.kill();
  server.dropStreams();
  server.hub.describe('left', { isUnattended: true });
  server.hub.removeSession('left');
  await rig.restartBrowser();
  await pass(2_000);
  expect(rig.inbox.turns()).toEqual([]);
});

test('a new connection brings no turn of a session that closed before it', async () => {
  const { rig } = await connected((server) => {
    finishTurn(server, { id: 'old' });
    server.hub.removeSession('old');
  });
  await pass(70_000);
  expect([...rig.inbox.turns(), ...rig.inbox.sessions()]).toEqual([]);
});
