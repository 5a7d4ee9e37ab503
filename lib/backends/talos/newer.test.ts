import { describe, expect, test } from 'vitest';
import type { Json } from '@/e2e/servers/talos/envelope';
import { decoder } from './decoder';
import { pass, setUp } from './testing/setup';

const DONE = { status: 'done' };
const version = '0.2.3';
const HIDDEN = {
  tipo: 'chiamata-dal-testo',
  nome: 'shell',
  argomenti: { comando: 'rm -r build' },
  semprePersona: true,
};

describe.each([false, true])(
  'an approval kept off the stream, with every stream taken: %s',
  (crowded) => {
    test('raises a card that shows its command, and is answered as usual', async () => {
      const { session, rig, card, pick, sent } = await setUp({ version, crowded });
      const { id } = session.approval(HIDDEN);
      expect(await card()).toMatchObject({
        needsCard: true,
        details: [{ text: 'shell' }, { text: 'rm -r build', isCommand: true }],
      });
      await rig.boot();
      expect(await pick('Allow once')).toEqual(DONE);
      expect([sent(), rig.alerted.length]).toEqual([
        [['approve', { requestId: id, approvato: true }]],
        1,
      ]);
    });

    test('counts, and points to TALOS, even if no route shows it', async () => {
      const { session, rig, card } = await setUp({ version, crowded });
      session.state.inAttesaApprovazione = true;
      await pass(10_000);
      expect((await card()).unanswerable).toContain('own window');
      expect(rig.alerted).toHaveLength(1);
      session.state.inAttesaApprovazione = false;
      await pass();
      expect(rig.cards).toEqual([]);
    });
  },
);

test('a new start time means a new approval', async () => {
  const { server, session, card } = await setUp({ version, crowded: true });
  server.intercept = ({ url }) => (url.endsWith('/events') ? new Promise(() => {}) : undefined);
  session.state.inAttesaApprovazioneDaMs = null;
  const first = session.approval('make one');
  await card();
  session.settle(first, { approvato: true });
  const { id } = session.approval('make two');
  expect(await card()).toMatchObject({ id });
});

test.each<[Json, string, string]>([
  [{ approvato: false }, 'denied-or-stopped', 'Denied or stopped'],
  [{ approvato: false, motivo: 'fermato' }, 'withdrawn', 'Withdrawn: the turn was stopped'],
  [
    { approvato: false, motivo: 'modificata-dalla-persona' },
    'answered',
    'Answered: edited and saved in TALOS',
  ],
  [{ approvato: true, motivo: 'regola' }, 'allowed', 'Allowed: automatically, by a rule'],
  [
    { approvato: false, motivo: 'classificatore' },
    'denied',
    'Denied: automatically, by the classifier',
  ],
  [{ approvato: false, motivo: 'nuovo' }, 'denied', 'Denied: nuovo'],
])('an approval that ends with %j is %s', (fields, resolution, summary) => {
  const data = JSON.stringify({ type: 'ApprovalResolved', requestId: 'r1', ...fields });
  expect(decoder.decode({ data })).toMatchObject({ summary, steps: [{ resolution }] });
});

test('a question’s details are shown whole, and only then does the answer say so', async () => {
  const { session, card, pick, sent } = await setUp({ version });
  const details = { label: 'The message', text: 'Dear all,\n\n'.repeat(15_000) };
  const options = [{ label: 'Send', description: 'Now', requiresDetails: true }, { label: 'Wait' }];
  const replies = [{ picked: ['Send'], ownWords: '' }];
  session.question({ id: 'mail', question: 'Send it?', details, options });
  expect(await card()).toMatchObject({ needsCard: true, details: [], questions: [{ details }] });
  expect(await pick('Send answer', { replies })).toEqual(DONE);
  session.question({ id: 'mail', question: 'Send another?' });
  expect(await card()).toMatchObject({ needsCard: false });
  expect(await pick('Send answer', { replies })).toEqual(DONE);
  expect(sent().map(([, body]) => body.showsDetails)).toEqual([true, undefined]);
});

test.each<[Json, RegExp]>([
  [{}, /and changes files in the project without asking/],
  [{ permessi: 'Full access' }, /and carries on in Full access.*runs commands without asking/],
  [{ pienoTrattenuto: true }, /once you trust the folder.*runs commands without asking/],
])('a plan says what accepting edits allows once its row has %j', async (fields, reach) => {
  const { session, card } = await setUp({ version });
  session.plan('# Steps');
  await card();
  Object.assign(session.state, fields);
  const wider = (await card()).choices.filter(({ role }) => role === 'other');
  expect(wider.map(({ consequence }) => consequence)).toEqual([
    expect.stringMatching(reach),
    expect.stringMatching(reach),
  ]);
});

describe.each([false, true])('sub-agents, with every stream taken: %s', (crowded) => {
  async function withChild() {
    const all = await setUp({ version, crowded });
    const child = all.server.start('Lint', { parent: all.session });
    await pass();
    return { ...all, child };
  }

  test('one is paused, resumed and retried, and a pause is no failure', async () => {
    const { rig, child, view } = await withChild();
    const control = async (label: string) => {
      const { id = '' } = view(child)?.commands.find((one) => one.label === label) ?? {};
      expect(await rig.command(child.id, id)).toMatchObject(DONE);
      await pass(3_000);
      return view(child)?.state;
    };
    expect([await control('Pause'), view(child)?.error]).toEqual(['paused', undefined]);
    expect(await control('Resume')).toBe('running');
    child.fail('No credit');
    await pass(3_000);
    expect(view(child)).toMatchObject({ state: 'failed', error: 'No credit' });
    expect(await control('Retry')).toBe('running');
    expect(await rig.command(child.id, 'resume')).toEqual({
      status: 'failed',
      message: expect.stringContaining('state has changed'),
    });
  });

  test('a parent is not finished until they are, and it has had their results', async () => {
    const { session, rig, child, view } = await withChild();
    session.finish('Waiting for the linter.');
    await pass(5_000);
    expect(view()).toMatchObject({ state: 'running', activity: 'waiting for 1 sub-agent' });
    child.finish();
    session.begin();
    await pass();
    expect([view()?.state, rig.alerted]).toEqual(['running', []]);
    session.finish('All clean.');
    await pass(3_000);
    expect(rig.alerted).toHaveLength(1);
    expect(rig.inbox.turns()).toMatchObject([{ message: 'All clean.', reply: { id: 'send' } }]);
  });

  test('a whole tree is stopped at once', async () => {
    const { server, session, rig, child, command, view, sent } = await withChild();
    const grandchild = server.start('Fix', { parent: child });
    session.finish();
    await pass();
    expect(view()?.commands.map(({ label }) => label)).toEqual([
      'Send message',
      'Stop with sub-agents',
    ]);
    expect(await command('stop-tree')).toMatchObject(DONE);
    await pass(3_000);
    expect(sent()).toEqual([['stop', { figlie: 'tutte' }]]);
    for (const each of [session, child, grandchild]) expect(view(each)?.state).toBe('stopped');
    expect(rig.alerted).toEqual([]);
  });
});

test('the older version is offered nothing that it would refuse', async () => {
  const { server, session, view } = await setUp();
  const child = server.start('Lint', { parent: session });
  await pass();
  for (const each of [session, child])
    expect(view(each)?.commands.map(({ id }) => id)).toEqual(['queue', 'redirect', 'stop']);
});

test('a chat with no turn is idle, has no stream and raises no alert', async () => {
  const { server, rig, view } = await setUp({ version });
  const chat = server.create('New chat');
  await pass(3_000);
  expect([view(chat)?.state, chat.journal.cursors, rig.alerted]).toEqual(['idle', [], []]);
});

test('trust in a folder counts beside an approval, and is left to TALOS', async () => {
  const { server, session, rig, card, pick, sent } = await setUp({ version, crowded: true });
  const child = server.start('Lint', { parent: session });
  for (const each of [session, child]) each.state.fiduciaDaChiedere = true;
  expect(await card()).toMatchObject({ title: 'Trust a folder', choices: [{ label: 'Dismiss' }] });
  const approval = session.approval('make');
  await pass();
  expect(rig.cards.map(({ title }) => title)).toEqual(['Trust a folder', 'Run a command']);
  session.settle(approval, { approvato: true });
  session.state.fiduciaDaChiedere = false;
  await pass();
  expect(rig.cards).toEqual([]);

  server.start('Another').state.fiduciaDaChiedere = true;
  await card();
  expect(await pick('Dismiss')).toMatchObject(DONE);
  await pass();
  expect([rig.cards, sent()]).toEqual([[], []]);
});
