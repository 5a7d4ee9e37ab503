import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spoiled } from '../../testing/spoiled';
import { decoder } from './decoder';

function described(type: string, properties: object = {}) {
  const payload = { type, properties: { sessionID: 'ses_1', ...properties } };
  return decoder.decode({ data: JSON.stringify({ directory: '/srv/shop', payload }) });
}
const tool = (state: object) => ({
  part: { type: 'tool', tool: 'bash', messageID: 'm1', callID: 'c1', state },
});
const input = { command: 'make' };
const bash = {
  id: 'p1',
  permission: 'bash',
  patterns: ['cd a', 'make'],
  always: [],
  tool: { messageID: 'm1', callID: 'c1' },
};
const aborted = { name: 'MessageAbortedError', data: { message: 'Aborted' } };

const SAMPLES: [type: string, properties: object, family: string, summary: string][] = [
  ['server.heartbeat', {}, 'state', 'Heartbeat'],
  ['vcs.branch.updated', { branch: 'next' }, 'state', 'The branch changed: next'],
  ['lsp.updated', {}, 'custom', 'Language server: updated'],
  ['session.created', { info: { title: 'Fix it' } }, 'state', 'Session created: Fix it'],
  ['session.diff', { diff: [{}] }, 'state', '1 file changed'],
  ['session.status', { status: { type: 'busy' } }, 'run', 'The session is busy'],
  ['session.status', { status: { type: 'retry', message: 'Busy' } }, 'run', 'Retrying: Busy'],
  ['session.idle', {}, 'run', 'The turn ended'],
  ['session.error', { error: aborted }, 'run', 'The turn was stopped'],
  ['session.error', { error: { data: { message: 'No credit' } } }, 'run', 'Error: No credit'],
  ['message.updated', { info: { role: 'user' } }, 'run', 'The user sent a message'],
  ['message.part.delta', { delta: 'one\ntwo' }, 'text', 'one two'],
  ['message.part.updated', { part: { type: 'reasoning', text: 'Hm' } }, 'reasoning', 'Hm'],
  ['message.part.updated', tool({ status: 'pending' }), 'tool', 'Preparing bash'],
  ['message.part.updated', tool({ status: 'running', input }), 'tool', 'Running bash: make'],
  ['message.part.updated', tool({ status: 'error', input }), 'tool', 'Failed bash: make'],
  [
    'permission.asked',
    { ...bash, metadata: { command: 'cd a && make' } },
    'request',
    'Run a command: cd a && make',
  ],
  [
    'permission.v2.asked',
    { id: 'p2', action: 'edit', resources: ['a.txt'] },
    'request',
    'Change files: a.txt',
  ],
  ['permission.replied', { reply: 'always' }, 'request', 'Always allowed'],
  ['permission.v2.replied', { reply: 'reject' }, 'request', 'Denied'],
  [
    'question.asked',
    { id: 'q1', questions: [{ question: 'Which?', options: [] }] },
    'request',
    'Answer a question: Which?',
  ],
  ['question.replied', { answers: [['A'], ['B', 'C']] }, 'request', 'Answered: A, B, C'],
  ['question.rejected', {}, 'request', 'Skipped'],
  ['session.next.prompted', { prompt: { text: 'Go' } }, 'text', 'Go'],
  ['session.next.reasoning.delta', { delta: 'Hm' }, 'reasoning', 'Hm'],
  ['session.next.tool.called', { tool: 'bash', input }, 'tool', 'Running bash: make'],
  ['session.next.step.failed', { error: { message: 'Down' } }, 'run', 'The step failed: Down'],
];

test.each(SAMPLES)('%s (%#) has a family and a summary', (type, properties, family, summary) => {
  const { flaw, ...description } = described(type, properties);
  expect(flaw).toBeUndefined();
  expect(description).toMatchObject({ type, family, summary, sessionId: 'ses_1' });
});

test('the events of one call, or of one request, share an id', () => {
  const ended = { status: 'completed', input, output: 'ok', metadata: { exit: 2 } };
  expect(
    [
      described('message.part.updated', tool({ status: 'running', input })),
      described('permission.asked', bash),
      described('permission.replied', { requestID: 'p1', reply: 'once' }),
      described('message.part.updated', tool(ended)),
    ].flatMap(({ steps }) => steps),
  ).toMatchObject([
    { kind: 'tool', id: 'm1/c1', action: 'update', label: 'bash' },
    { kind: 'request', id: 'p1', action: 'start', callId: 'm1/c1' },
    { kind: 'request', id: 'p1', action: 'end', resolution: 'allowed', output: 'Allowed' },
    { kind: 'tool', id: 'm1/c1', action: 'end', output: 'ok', exitCode: 2 },
  ]);
});

test('only a completed edit counts as a change', () => {
  const edit = { input: { filePath: 'a.txt' }, metadata: { diff: '+a' } };
  const changes = (status: string) =>
    described('message.part.updated', tool({ status, ...edit })).changes;
  expect(changes('running')).toBeUndefined();
  expect(changes('completed')).toEqual([{ type: 'patch', path: 'a.txt', patch: '+a' }]);
});

test("a write's request holds its change", () => {
  const write = { ...bash, permission: 'edit', patterns: ['a.txt'], metadata: { diff: '-a\n+b' } };
  expect(described('permission.asked', write).changes).toEqual([
    { type: 'patch', path: 'a.txt', patch: '-a\n+b' },
  ]);
});

test('an undo names the turn from which it counts, until it is dropped or applied', () => {
  const [turn] = described('message.updated', { info: { id: 'm1', role: 'user' } }).steps ?? [];
  expect(described('session.updated', { info: { revert: { messageID: 'm1' } } }).revertedFrom).toBe(
    turn.id,
  );
  expect(described('session.updated', { info: {} }).revertedFrom).toBeNull();
  expect(described('message.removed').commitsRevert).toBe(true);
});

test('a turn neither starts with a repeated prompt nor ends with a full context', () => {
  const error = { name: 'ContextOverflowError', data: { message: 'Too long' } };
  expect(described('message.updated', { info: { role: 'user', summary: {} } }).steps).toEqual([]);
  expect(described('session.error', { error }).steps).toBeUndefined();
  expect(described('message.updated', { info: { error } }).steps?.[1]).toMatchObject({
    ending: 'failed',
  });
});

test("a task names its sub-agent's session", () => {
  const part = { type: 'tool', tool: 'task', state: { metadata: { sessionId: 'ses_2' } } };
  expect(described('message.part.updated', { part }).steps).toMatchObject([
    { childSessionId: 'ses_2' },
  ]);
});

test("a step's tokens are counted once, cached and reasoning ones included", () => {
  const spent = { cost: 0.5, tokens: { input: 10, output: 2, reasoning: 1, cache: { read: 5 } } };
  const { usage } = described('message.part.updated', { part: { type: 'step-finish', ...spent } });
  expect(usage).toEqual({ input: 15, output: 3, cost: 0.5 });
  expect(described('message.updated', { info: spent }).usage).toBeUndefined();
});

test("a frame of one directory's stream is read too", () => {
  expect(decoder.decode({ data: '{"type":"session.idle"}' }).summary).toBe('The turn ended');
});

test('what cannot be read is marked', () => {
  expect(decoder.decode({ data: '<html>' }).flaw).toBe('not-json');
  expect(described('teleport.done').flaw).toBe('unknown-type');
});

test('missing or mistyped fields still give one line', () => {
  const sample = fc
    .constantFrom(...SAMPLES)
    .chain(([type, properties]) => fc.tuple(fc.constant(type), spoiled(properties)));
  const property = fc.property(sample, ([type, properties]) => {
    expect(described(type, properties).summary).toMatch(/^[^\n]{1,200}$/);
  });
  fc.assert(property, { numRuns: 3000, seed: 1 });
});
