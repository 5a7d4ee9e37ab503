import { describe, expect, test } from 'vitest';
import { Refusal } from '@/e2e/servers/talos/envelope';
import type { TalosSession } from '@/e2e/servers/talos/session';
import { WIRE } from '@/e2e/servers/talos/waits';
import { pass, setUp } from './testing/setup';

const DONE = { status: 'done' };
const options = ['Red', 'Blue'].map((label) => ({ label, description: `${label} paint` }));
const QUESTIONS = [
  { id: 'door', question: 'Which door?', header: 'Door', why: 'To order it', options },
  { id: 'roof', question: 'Which roof?', options },
  { id: 'walls', question: 'Which walls?', multiSelect: true, options },
  { id: 'name', question: 'What name?' },
];
const FORM = {
  message: 'Describe the fault',
  requestedSchema: {
    properties: {
      mail: { type: 'string', title: 'Mail', format: 'email', minLength: 3 },
      level: { type: 'string', enum: ['lo', 'hi'], enumNames: ['Low', 'High'] },
      count: { type: 'integer', minimum: 1, default: 2 },
      urgent: { type: 'boolean' },
      tags: { type: 'array', items: { type: 'string', enum: ['ui', 'db'] }, maxItems: 1 },
    },
    required: ['mail'],
  },
};
const ASKS = {
  question: (session: TalosSession) => session.question(QUESTIONS[3]),
  form: (session: TalosSession) => session.elicit(FORM),
  plan: (session: TalosSession) => session.plan('# Steps'),
  approval: (session: TalosSession) => session.approval('make'),
};

describe.each([
  ['on a stream', {}],
  ['without a stream slot', { crowded: true }],
  ['polling only', { options: { pollOnly: true } }],
])('%s', (_, setup) => {
  test('questions take picks and own words', async () => {
    const { session, card, pick } = await setUp(setup);
    const { outcome } = session.question(...QUESTIONS);
    expect(await card()).toMatchObject({
      title: 'Answer 4 questions',
      questions: [{ reason: 'To order it', options }, {}, { multiple: true }, { options: [] }],
    });
    const replies = [
      { picked: ['Red'], ownWords: '' },
      { picked: [], ownWords: 'Slate' },
      { picked: ['Red', 'Blue'], ownWords: 'Lime' },
      { picked: [], ownWords: 'Rose Cottage' },
    ];
    expect(await pick('Send answer', { replies })).toEqual(DONE);
    expect((await outcome).answers).toEqual({
      door: 'Red',
      roof: 'Slate',
      walls: ['Red', 'Blue', 'Lime'],
      name: 'Rose Cottage',
    });
  });

  test('a form has typed fields, and is sent with their types', async () => {
    const { session, card, pick } = await setUp(setup);
    const { outcome } = session.elicit(FORM);
    expect(await card()).toMatchObject({
      message: 'Describe the fault',
      fields: [
        { type: 'text', label: 'Mail', required: true, minLength: 3, maxLength: 4000 },
        { type: 'one-of', options: [{ value: 'lo', label: 'Low' }, {}], required: false },
        { type: 'number', integer: true, minimum: 1, default: 2 },
        { type: 'boolean' },
        {
          type: 'some-of',
          options: ['ui', 'db'].map((value) => ({ value, label: value })),
          maxItems: 1,
        },
      ],
    });
    const values = { mail: 'a@b', count: 3, urgent: false, tags: ['db'] };
    expect(await pick('Send answer', { values })).toEqual(DONE);
    expect((await outcome).content).toEqual(values);
  });

  test('a plan is revised after feedback, then approved', async () => {
    const { session, card, pick } = await setUp(setup);
    const first = session.plan('# One');
    expect(await card()).toMatchObject({ markdown: '# One', revision: 1 });
    expect(await pick('Request changes', { note: 'Shorter' })).toEqual(DONE);
    expect(await first.outcome).toMatchObject({ status: 'changes-requested', feedback: 'Shorter' });
    const second = session.plan('# Two');
    expect(await card()).toMatchObject({ markdown: '# Two', revision: 2 });
    expect(await pick('Approve plan', { note: 'A draft left over' })).toEqual(DONE);
    expect(await second.outcome).toMatchObject({ decisione: 'procedi-con-conferma' });
  });

  test('a restart keeps questions and plans answerable, and loses the rest', async () => {
    const { server, rig, pick } = await setUp(setup);
    for (const [kind, ask] of Object.entries(ASKS)) ask(server.start(kind));
    await pass();
    expect(rig.badge?.text).toBe('4');
    server.restart();
    for (const restartsWorker of [false, true]) {
      if (restartsWorker) await rig.boot();
      await pass();
      expect(rig.cards.map(({ kind }) => kind).sort()).toEqual(['plan', 'question']);
    }
    for (const { kind } of rig.cards)
      expect(await pick(kind === 'plan' ? 'Approve plan' : 'Skip')).toEqual(DONE);
    expect(server.accepted).toHaveLength(2);
  });

  test('a question is found beside the approval that hides it', async () => {
    const { session, rig } = await setUp(setup);
    const ids = [ASKS.approval(session).id, ASKS.question(session).id];
    await pass();
    expect(rig.cards.map(({ id }) => id).sort()).toEqual(ids.sort());
    expect(rig.cards.find(({ id }) => id === ids[0])?.choices.at(-1)?.alsoSettles).toEqual([
      ids[1],
    ]);
  });

  test.each([
    ['question', 'Skip', 'QUESTION_ANSWER_NOT_SAVED', { status: 'skipped' }],
    ['plan', 'Approve plan', 'PLAN_DECISION_NOT_SAVED', { status: 'approved' }],
  ] as const)(
    'a %s announced as answered but not saved returns',
    async (kind, label, code, end) => {
      const { server, session, card, pick } = await setUp(setup);
      const { id } = ASKS[kind](session);
      await card();
      server.intercept = ({ method }) => {
        if (method === 'GET') return undefined;
        server.intercept = undefined;
        session.emit(WIRE[kind].end({ requestId: id, ...end }));
        return new Refusal(
          500,
          code,
          kind === 'question' ? 'answer-not-saved-question-open' : undefined,
        ).toResponse();
      };
      expect(await pick(label)).toMatchObject({ status: 'failed' });
      expect(await card()).toMatchObject({ id });
      expect(await pick(label)).toEqual(DONE);
    },
  );
});

test('a page to visit is accepted without content', async () => {
  const { session, card, pick, sent } = await setUp();
  const url = 'https://example.com/in';
  const { id } = session.elicit({ mode: 'url', message: 'Sign in', url, elicitationId: 'other' });
  expect(await card()).toMatchObject({ kind: 'form', url, fields: [] });
  expect(await pick('Send answer', { values: {} })).toEqual(DONE);
  expect(sent()).toEqual([['mcp-elicitation', { requestId: id, action: 'accept' }]]);
});

test.each([
  ['question', 'Skip', { status: 'skipped' }],
  ['form', 'Decline', { action: 'decline' }],
  ['form', 'Cancel', { action: 'cancel' }],
  ['plan', 'Approve and accept edits', { decisione: 'procedi-accetta-modifiche' }],
  ['plan', 'Approve in a new session', { decisione: 'conversazione-pulita' }],
  ['plan', 'Request changes', { decisione: 'continua-a-pianificare' }],
] as const)('a %s takes “%s”, with no draft attached', async (kind, label, body) => {
  const { session, card, pick, sent } = await setUp();
  const { id, asked } = ASKS[kind](session);
  await card();
  const drafts = { note: ' ', values: { mail: 'a' }, replies: [{ picked: [], ownWords: 'a' }] };
  expect(await pick(label, drafts)).toEqual(DONE);
  expect(sent()[0][1]).toEqual({ requestId: id, hash: asked.hash, ...body });
});

test.each([
  ['question', 'Skip'],
  ['form', 'Decline'],
  ['plan', 'Approve plan'],
] as const)('a 409 for a %s removes its card', async (kind, label) => {
  const { session, card, rig, pick } = await setUp({ crowded: true });
  ASKS[kind](session);
  await card();
  session.stop();
  expect(await pick(label)).toMatchObject({ status: 'gone' });
  expect(rig.cards).toEqual([]);
});

test('a session that another TALOS process holds keeps its card, and says where to answer', async () => {
  const { session, rig, card, pick } = await setUp({ version: '0.2.3' });
  session.approval('make');
  session.leased = true;
  await card();
  expect(await pick('Allow once')).toMatchObject({ status: 'failed' });
  await card();
  expect(rig.inbox.waiting()[0].failure).toContain('Another TALOS process');
});

test('an odd question is shown and answered as it was written', async () => {
  const { session, card, pick } = await setUp();
  const [question, label] = ['Run\n  rm -r build\nmake docs?', ' a,  b\n(Recommended)'];
  const { outcome } = session.question({
    id: 'constructor',
    question,
    options: [{ label, description: null }],
  });
  expect(await card()).toMatchObject({ questions: [{ text: question, options: [{ label }] }] });
  await pick('Send answer', { replies: [{ picked: [label], ownWords: '' }] });
  expect((await outcome).answers).toEqual({ constructor: label });
});

test('a form with a field of no known type is shown as it came, and can be declined', async () => {
  const { session, card, pick } = await setUp();
  session.elicit({ message: 'Where?', requestedSchema: { properties: { at: { type: 'point' } } } });
  expect(await card()).toMatchObject({
    details: [{ text: expect.stringContaining('point') }],
    choices: [{ label: 'Decline' }],
  });
  expect(await pick('Decline')).toEqual(DONE);
});

test('a stale hash decides nothing, and the plan is read again', async () => {
  const { server, session, card, pick, sent } = await setUp({ crowded: true });
  const wait = session.plan('# One');
  await card();
  await pass();
  server.intercept = ({ method }) => {
    if (method === 'GET') return undefined;
    server.intercept = undefined;
    Object.assign(wait.asked, { content: '# Two', hash: `sha256:${'2'.repeat(64)}` });
    session.emit(WIRE.plan.ask({ requestId: wait.id, ...wait.asked }));
    return undefined;
  };
  expect([await pick('Approve plan'), sent()]).toMatchObject([{ status: 'gone' }, []]);
  expect(await card()).toMatchObject({ markdown: '# Two' });
  expect(await pick('Approve plan')).toEqual(DONE);
});

test('a plan for display only is no request', async () => {
  const { session, rig } = await setUp();
  session.emit(WIRE.plan.ask({ content: '# Notes', revision: 1 }));
  await pass();
  expect(rig.cards).toEqual([]);
});

test('watch only counts requests but sends nothing, until it is turned off', async () => {
  const { session, rig, card, pick, command, view, sent } = await setUp({
    options: { watchOnly: true },
  });
  session.plan('# One');
  expect(await card()).toMatchObject({ choices: [], unanswerable: expect.any(String) });
  expect(await command('stop')).toMatchObject({ status: 'failed' });
  expect([view()?.commands, sent(), rig.badge?.text]).toEqual([[], [], '1']);
  await rig.configure({ connection: { ...rig.options.connection, options: {} } });
  await card();
  expect(await pick('Approve plan')).toEqual(DONE);
});
