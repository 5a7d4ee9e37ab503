import { describe, expect, test } from 'vitest';
import type { Json } from '@/e2e/servers/talos/envelope';
import { custom } from '@/e2e/servers/talos/journal';
import { pass, setUp } from '../testing/setup';

describe.each([false, true])('with every stream taken: %s', (crowded) => {
  test('messages are queued, removed and sent now', async () => {
    const { session, command, view } = await setUp({ crowded });
    const heard: string[] = [];
    session.onMessage = (text) => heard.push(text);
    for (const text of ['One', 'Two', 'Three'])
      expect(await command('queue', { text })).toEqual({ status: 'done', message: 'Queued.' });
    await pass();
    const [one, two] = view()?.queue ?? [];
    expect(one.commands.map(({ label }) => label)).toEqual(['Send now', 'Remove']);
    expect(await command('remove', { messageId: one.id })).toMatchObject({ status: 'done' });
    expect(await command('send-now', { messageId: two.id })).toMatchObject({ status: 'done' });
    await pass();
    expect([heard, view()?.queue]).toMatchObject([['Two'], [{ text: 'Three' }]]);
    session.finish();
    session.say('On to the third.');
    await pass();
    expect(view()?.queue).toEqual([]);
  });

  test('a stop is no failure, and pauses the queue', async () => {
    const { rig, command, view } = await setUp({ crowded });
    await command('queue', { text: 'Later' });
    expect(await command('stop')).toEqual({ status: 'done', message: 'Stopped.' });
    await pass(3_000);
    expect(view()).toMatchObject({ state: 'stopped', commands: [{ label: 'Send message' }] });
    expect(view()?.facts).toContainEqual({ label: 'Queue', value: 'Paused' });
    expect(rig.alerted).toEqual([]);
  });

  test('a stop in TALOS is no failure either, in a release whose list gives no reason', async () => {
    const { session, rig, view } = await setUp({ crowded });
    session.stop();
    session.state.motivoChiusura = undefined;
    await pass(4_000);
    expect([view()?.state, rig.alerted]).toEqual(['stopped', []]);
  });

  test('turns that fail between two checks each alert, with their own error', async () => {
    const { server, session, rig, view } = await setUp({ crowded });
    session.say('All green.');
    session.finish('All green.');
    await pass(4_000);
    const fresh = server.start('Fresh');
    fresh.fail('Unknown model');
    session.begin('Again');
    session.fail('401 from the provider');
    await pass(4_000);
    expect([view()?.error, view()?.lastMessage, view(fresh)?.error]).toEqual([
      '401 from the provider',
      undefined,
      'Unknown model',
    ]);
    expect(rig.inbox.turns().map(({ ending }) => ending)).toEqual(['failed', 'failed']);
  });

  test('an error is a failure only if no fallback follows', async () => {
    const { session, rig, view } = await setUp({ crowded });
    session.fail('Out of memory');
    await pass(900);
    session.emit({ type: 'RuntimeFallback', to: 'openrouter', reason: 'Out of memory' });
    session.begin();
    await pass(3_000);
    expect([view()?.state, rig.alerted]).toEqual(['running', []]);
    session.fail('No credit');
    await pass(4_000);
    expect([view()?.state, rig.alerted.length]).toEqual(['failed', 1]);
    expect(view()?.error).toBe('No credit');
    session.begin();
    await pass();
    expect(view()?.error).toBeUndefined();
  });
});

test('a queued message that has just left the queue is not reported as removed', async () => {
  const { session, command, view } = await setUp();
  await command('queue', { text: 'One' });
  await pass();
  session.queue.voci.pop();
  const messageId = view()?.queue?.[0].id;
  expect(await command('remove', { messageId })).toEqual({
    status: 'failed',
    message: 'That message had already left the queue.',
  });
});

test('a recent failure from before we connected shows its error', async () => {
  const { session, rig, view } = await setUp();
  rig.kill();
  session.fail('No credit');
  await rig.restartBrowser();
  await pass();
  expect(view()).toMatchObject({ state: 'failed', error: 'No credit' });
});

test('a finished session shows its last words', async () => {
  const { session, view } = await setUp();
  session.finish('All green.');
  await pass();
  expect(view()).toMatchObject({ state: 'finished', lastMessage: 'All green.' });
});

test('a message takes the other route if the turn ended or began meanwhile', async () => {
  const { session, command, sent } = await setUp();
  session.finish();
  expect(await command('queue', { text: 'One' })).toEqual({ status: 'done', message: 'Sent.' });
  expect(await command('send', { text: 'Two' })).toEqual({ status: 'done', message: 'Queued.' });
  expect(sent().map(([route]) => route)).toEqual(['resume', 'queue']);
});

test('a redirect shows its outcome, and is refused once the turn is over', async () => {
  const { session, command, view } = await setUp();
  expect(await command('redirect', { text: 'Left' })).toMatchObject({ status: 'done' });
  await pass();
  expect(view()?.facts).toContainEqual({
    label: 'Redirect',
    value: 'Redirect reached the model: Left',
  });
  session.finish();
  expect(await command('redirect', { text: 'Right' })).toEqual({
    status: 'failed',
    message: expect.stringContaining('not-running-cannot-redirect'),
  });
});

test('a session cut by a restart is interrupted, and a message resumes it', async () => {
  const { server, command, view } = await setUp();
  server.restart();
  await pass();
  expect(view()?.state).toBe('interrupted');
  await command('send', { text: 'Go on' });
  await pass();
  expect(view()?.state).toBe('running');
});

test('what an agent queued for another cannot be sent or removed', async () => {
  const { session, view } = await setUp();
  const voci = [{ id: 'i1', testo: 'Report', origine: 'delega' }];
  session.journal.broadcast(custom('talos.coda', { voci, inPausa: false }));
  await pass();
  expect(view()?.queue).toEqual([{ id: 'i1', text: 'Report', commands: [] }]);
});

test('a running session shows what it does, spends and makes', async () => {
  const { server, session, view } = await setUp();
  const child = server.start('Lint', { parent: session });
  session.spend(100, 20, 0.25);
  session.spend(50, 10, 0.25);
  session.emit({ type: 'ArtifactCreated', id: '7', titolo: 'Chart' });
  session.call('shell', { comando: 'npm test' });
  const heardAt = Date.now();
  await pass(40_000);
  expect(view(child)).toMatchObject({ title: 'Lint', parentId: session.id });
  expect(view()).toMatchObject({
    project: 'storefront',
    branch: 'main',
    activity: 'in shell: npm test',
    model: 'demo-model',
    context: { used: 60 },
    heardAt,
    usage: { input: 150, output: 30, cost: 0.5 },
    artifacts: [{ title: 'Chart', url: 'http://127.0.0.1:4174/api/v1/artifacts/7' }],
  });
});

test('provider retries show as a state while they last', async () => {
  const { session, view } = await setUp();
  const retry = { tentativo: 2, tentativiMassimi: 5, requestId: 'r1' };
  session.emit(custom('talos.provider-retry', { ...retry, fase: 'attesa' }));
  await pass();
  expect(view()).toMatchObject({ state: 'retrying', activity: expect.stringMatching('2 of 5') });
  session.emit(custom('talos.provider-retry', { ...retry, fase: 'fine' }));
  await pass();
  expect(view()?.state).toBe('running');
});

test('a compaction in the background leaves the running tool in view', async () => {
  const { session, view } = await setUp();
  session.call('shell', { comando: 'make' });
  for (const fase of ['inizio', 'fine']) session.emit(custom('talos.compattazione', { fase }));
  await pass();
  expect(view()?.activity).toBe('in shell: make');
});

test.each<[string, string, Json]>([
  ['Your command', 'exit code 1', { type: 'ComandoUtenteFinito', comandoId: 'u', codice: 1 }],
  ['Last hook', 'blocked', { type: 'HookInvoked', hookId: 'h', esito: { consentito: false } }],
  ['Files changed', 'a/b.ts', { type: 'StateDelta', delta: [{ path: '/file/a~1b.ts' }] }],
  ['Redirect', 'Too late', { type: 'RunRedirectFailed', message: 'Too late' }],
  ['Compaction', 'to 9', custom('talos.compattazione', { tokenPrima: 90, tokenDopo: 9 })],
  ['Provider', 'acme', custom('cambio-fornitore', { effettivo: { provider: 'acme' } })],
  ['Settings', 'plan mode', custom('talos.impostazioni-sessione', { modalitaOperativa: 'piano' })],
])('“%s” is among the facts, and outlives the worker', async (label, words, event) => {
  const { session, rig, view } = await setUp();
  session.emit(event);
  await pass(2_000);
  await rig.boot();
  await pass();
  expect(view()?.facts).toContainEqual({ label, value: expect.stringContaining(words) });
  expect(session.journal.cursors).toEqual([null, '2']);
});

test.each([false, true])(
  'an ended turn has its whole last message (crowded: %s)',
  async (crowded) => {
    const { session, rig } = await setUp({ crowded });
    const message = `${'word '.repeat(500)}end`;
    session.finish(message);
    await pass(3_000);
    expect(rig.inbox.turns()).toMatchObject([{ message }]);
  },
);

test('a turn has a start only if that was seen', async () => {
  const { session, rig, view } = await setUp();
  session.finish();
  await pass(10_000);
  session.begin('Again');
  const begunAt = Date.now();
  await pass(10_000);
  session.say('Once more.');
  session.finish('Once more.');
  await pass(2_000);
  expect(Math.abs((view()?.turnStartedAt ?? 0) - begunAt)).toBeLessThanOrEqual(1_000);

  rig.kill();
  session.begin('Unseen');
  session.say('In the dark.');
  session.finish('In the dark.');
  await pass(60_000);
  await rig.restartBrowser();
  await pass(2_000);
  expect(rig.inbox.turns()).toMatchObject([{ message: 'In the dark.', startedAt: undefined }]);
});
