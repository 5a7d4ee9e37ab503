import { expect, it } from 'vitest';
import { finish } from '@/lib/inbox/testing/rig';
import { session } from '@/lib/inbox/testing/scripted-backend';
import { pass, scriptedRig } from '@/lib/inbox/testing/scripted-rig';

const S1 = { connectionId: 'c1', sessionId: 's1' };
const QUEUED = { id: 'm', text: 'Use port 9000', commands: [] };
const OWED = [{ key: 'c1/s1#queued:m', session: 'Session s1', text: QUEUED.text }];

async function withQueuedMessage() {
  const { rig, server } = await scriptedRig();
  const tell = async (info: object) => {
    server.set({ sessions: [session('s1', { state: 'running', ...info })] });
    await pass(1_000);
  };
  await tell({});
  await finish(rig.companion.command(S1, { commandId: 'send', text: QUEUED.text, attemptId: 'a' }));
  await tell({ queue: [QUEUED] });
  const owed = () => rig.drafts.filter((outcome) => 'text' in outcome);
  const title = () => rig.onScreen.get('unsent:c1/s1')?.title;
  return { rig, server, tell, owed, title };
}

it('hands back and announces, once, a message of ours that its turn left unread', async () => {
  const { rig, tell, owed, title } = await withQueuedMessage();
  const anothers = { ...QUEUED, id: 'n', text: 'From another browser' };
  await tell({ queue: [QUEUED, anothers].map((one) => ({ ...one, undelivered: true })) });
  expect(title()).toBe('Your message did not arrive');
  await rig.boot();
  await pass(1_000);
  await tell({ queue: [] });
  expect(owed()).toEqual(OWED);
});

it('hands back a message whose session has gone', async () => {
  const { server, owed, title } = await withQueuedMessage();
  server.set({ sessions: [], listed: [] });
  await pass(1_000);
  expect([owed(), title()]).toEqual([OWED, 'Your message was not confirmed']);
});

it('forgets a message that it saw leave the queue, even after a restart', async () => {
  const { rig, tell, owed, title } = await withQueuedMessage();
  await rig.restartBrowser();
  await pass(1_000);
  await tell({ queue: [] });
  expect([owed(), title()]).toEqual([[], undefined]);
});

it.each([
  ['Go on', OWED],
  [QUEUED.text, []],
])('judges by the prompt “%s” a message that left its queue unseen', async (prompt, expected) => {
  const { rig, server, owed } = await withQueuedMessage();
  const restarted = rig.restartBrowser();
  server.set({ sessions: [session('s1', { state: 'running', queue: [], prompt })] });
  await restarted;
  await pass(1_000);
  expect(owed()).toEqual(expected);
});
