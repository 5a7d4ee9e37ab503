import { expect, it } from 'vitest';
import { finish } from '@/lib/inbox/testing/rig';
import { session } from '@/lib/inbox/testing/scripted-backend';
import { pass, scriptedRig } from '@/lib/inbox/testing/scripted-rig';

const S1 = { connectionId: 'c1', sessionId: 's1' };

async function withTurn() {
  const { rig, server } = await scriptedRig();
  const state = async (change: 'running' | 'finished' | 'stopped') => {
    server.set({ sessions: [session('s1', { state: change })] });
    await pass(1_000);
  };
  const nextTurn = async () => {
    await state('running');
    await state('finished');
    return rig.inbox.turns()[0].key;
  };
  const reply = (key: string, text = 'Go ahead') => finish(rig.companion.reply(key, text));
  const shown = () => rig.inbox.sessions()[0].lastCommand?.result?.message;
  return { rig, server, state, nextTurn, reply, shown, key: await nextTurn() };
}

it('closes a turn and clears its draft on delivery, and takes the same words for the next', async () => {
  const { rig, server, nextTurn, reply, key } = await withTurn();
  const results = await Promise.all([reply(key), reply(key, 'Other words')]);
  expect([...results, await reply(key)].map(({ status }) => status)).toEqual([
    'done',
    'failed',
    'gone',
  ]);
  await pass(50);
  expect([rig.inbox.turns(), rig.drafts[0]]).toEqual([[], { key, delivered: 'Go ahead' }]);
  await reply(await nextTurn());
  expect(new Set(server.calls.map(({ attemptId }) => attemptId)).size).toBe(2);
});

it('announces a refusal when no inbox is in view, and keeps the reason on the card', async () => {
  const { rig, server, reply, key } = await withTurn();
  server.obey = async () => ({ result: 'refused', message: 'It broke.' });
  await reply(key);
  const [id, alert] = [...rig.onScreen].at(-1) ?? [''];
  expect(alert).toMatchObject({ title: 'Your reply did not arrive', message: 'It broke.' });
  expect(rig.companion.turnAlerts.target(id)).toBe(key);
  await pass(50);
  await rig.restartBrowser();
  expect([rig.inbox.turns(), rig.drafts]).toMatchObject([[{ key, failure: 'It broke.' }], []]);
});

it('retries under the same id a reply that was on its way when the browser quit', async () => {
  const { rig, server, reply, key } = await withTurn();
  const { obey } = server;
  server.obey = () => new Promise(() => {});
  void rig.companion.reply(key, 'Go ahead');
  await pass(0);
  await rig.restartBrowser();
  expect(rig.inbox.turns()).toMatchObject([{ sending: false, unconfirmed: true }]);
  server.obey = async () => ({ result: 'refused', message: 'Busy.' });
  expect(await reply(key)).toMatchObject({ status: 'unknown' });
  server.obey = obey;
  expect(await reply(key, 'Go ahead\n')).toMatchObject({ status: 'done' });
  expect(new Set(server.calls.map(({ attemptId }) => attemptId)).size).toBe(1);
});

it('hands a reply back only once its fate is known, if the session runs again meanwhile', async () => {
  const { rig, server, state, key } = await withTurn();
  server.obey = () => new Promise((resolve) => setTimeout(resolve, 5_000, { result: 'accepted' }));
  void rig.companion.reply(key, 'Go ahead');
  await state('running');
  expect([rig.inbox.turns(), rig.drafts]).toEqual([[], []]);
  await pass(5_000);
  expect(rig.drafts).toEqual([
    { key, delivered: 'Go ahead' },
    { key, session: 'Session s1' },
  ]);
});

it('names what was done, until the session has moved on', async () => {
  const { rig, state, shown } = await withTurn();
  const seen = [];
  await rig.companion.command(S1, { commandId: 'send', text: 'Hi', attemptId: 'a' });
  for (const change of ['running', 'finished', 'running'] as const) {
    await state(change);
    seen.push(shown());
  }
  await rig.companion.command(S1, { commandId: 'stop', attemptId: 'b' });
  for (const change of ['stopped', 'running'] as const) {
    await state(change);
    seen.push(shown());
  }
  expect(seen).toEqual(['Sent.', undefined, undefined, 'Asked to stop.', undefined]);
  expect(rig.drafts).toContainEqual({ key: 'c1/s1', delivered: 'Hi' });
});

it('gives the stop of a later turn an id of its own, although the first is unconfirmed', async () => {
  const { rig, server, state } = await withTurn();
  server.obey = async () => ({ result: 'unknown', message: 'No reply.' });
  for (const change of ['running', 'running', 'stopped', 'running'] as const) {
    await state(change);
    if (change === 'running')
      await rig.companion.command(S1, { commandId: 'stop', attemptId: 'a' });
  }
  const [first, ...later] = server.calls.map(({ attemptId }) => attemptId);
  expect(later.map((id) => id === first)).toEqual([true, false]);
  expect([...rig.onScreen.values()]).toMatchObject([{ title: 'Your command was not confirmed' }]);
});
