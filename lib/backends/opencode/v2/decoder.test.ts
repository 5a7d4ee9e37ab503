import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pass } from '@/lib/inbox/testing/rig';
import { Redactor } from '@/lib/inspector/files/redact';
import type { Frame } from '@/lib/model/logged-event';
import { decoder } from '../decoder';
import { simulated } from './testing/simulated';

function decode(type: string, data: unknown) {
  const location = { directory: '/work/app' };
  return decoder.decode({
    data: JSON.stringify({ id: 'evt_1', created: 7, type, location, data }),
  });
}

test('one decoder tells the versions apart by the shape of a frame', () => {
  const second = { id: 'per_1', sessionID: 'ses_1', action: 'shell', resources: ['ls'] };
  const properties = {
    id: 'per_1',
    sessionID: 'ses_1',
    permission: 'bash',
    patterns: ['ls'],
    always: [],
  };
  const first = { type: 'permission.asked', properties };
  const events = [
    decode('permission.asked', second),
    decoder.decode({ data: JSON.stringify(first) }),
    decoder.decode({ data: JSON.stringify({ directory: '/work/app', payload: first }) }),
  ];
  for (const event of events) {
    expect(event).toMatchObject({ sessionId: 'ses_1', summary: 'Run a command: ls' });
  }
  expect(decoder.decode({ data: 'nonsense' }).flaw).toBe('not-json');
  expect(decode('session.invented', {}).flaw).toBe('unknown-type');
});

test.each([
  ['session.execution.succeeded', {}, { kind: 'turn', action: 'end', ending: 'finished' }],
  [
    'session.execution.failed',
    { error: { message: 'Bad key' } },
    { ending: 'failed', output: 'Bad key' },
  ],
  ['session.execution.interrupted', { reason: 'user' }, { ending: 'stopped' }],
  ['session.execution.interrupted', { reason: 'shutdown' }, { ending: 'stopped' }],
  [
    'session.retry.scheduled',
    { error: { message: 'Slow down' } },
    { kind: 'retry', label: 'Slow down' },
  ],
  [
    'session.inbox.enqueued',
    { item: { type: 'user', payload: { text: 'Hi' } } },
    { label: 'user', text: 'Hi' },
  ],
  [
    'session.tool.progress',
    { id: 'c', metadata: { sessionID: 'ses_2' } },
    { id: 'c', childSessionId: 'ses_2' },
  ],
  ['session.tool.success', { id: 'c', metadata: { exit: 2 } }, { exitCode: 2, failed: true }],
  ['permission.asked', { id: 'p', source: { messageID: 'm', id: 'c' } }, { id: 'p', callId: 'c' }],
  ['permission.replied', { requestID: 'p', reply: 'always' }, { id: 'p', resolution: 'allowed' }],
  ['permission.replied', { requestID: 'p', reply: 'reject' }, { id: 'p', resolution: 'denied' }],
  [
    'form.replied',
    { id: 'f', answer: { q0: ['a', 'b'] } },
    { resolution: 'answered', output: 'a, b' },
  ],
])('%s with %j', (type, data, step) => {
  expect(decode(type, data).steps?.at(-1)).toMatchObject(step);
});

test("a finished call's changes show where a file moved", () => {
  const patch = 'Index: /work/app/a.txt\n===\n@@ -1 +1 @@\n-a\n+b\n';
  const files = [{ file: '../b.txt', patch, status: 'modified' }];
  expect(decode('session.tool.success', { metadata: { files } }).changes).toMatchObject([
    { path: 'a.txt', movedTo: '../b.txt' },
  ]);
});

test('an input that is nested very deep is decoded', () => {
  const input = `${'['.repeat(10_000)}${']'.repeat(10_000)}`;
  const data = `{"type":"session.tool.called","data":{"id":"c","input":{"a":${input}}}}`;
  expect(decoder.decode({ data }).steps).toMatchObject([{ kind: 'tool', id: 'c' }]);
});

test('no shape of data makes it throw', () => {
  const types = `session.created session.execution.failed session.step.ended session.text.delta
    session.inbox.enqueued session.tool.called session.tool.success session.retry.scheduled
    permission.asked form.created form.replied constructor`.split(/\s+/);
  const keys = fc.constantFrom(
    'id',
    'sessionID',
    'error',
    'form',
    'metadata',
    'content',
    'item',
    'answer',
  );
  fc.assert(
    fc.property(fc.constantFrom(...types), fc.dictionary(keys, fc.jsonValue()), (type, data) => {
      expect(decode(type, data).type).toBe(type);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a redacted log keeps every outcome, and nothing that anyone wrote', async () => {
  const { server, connect } = simulated();
  const rig = await connect();
  const session = server.create('SECRET', '/SECRET');
  session.prompt('SECRET');
  server.reply(session.shell('SECRET'), 'reject', 'SECRET');
  server.reply(session.write('SECRET', 'SECRET'), 'always');
  server.settle(session.question('SECRET', 'SECRET'), { q0: 'SECRET' });
  server.settle(server.elicit('/SECRET', 'SECRET', []), { id: 'SECRET' });
  session.retry('SECRET');
  session.finish('SECRET');
  session.fail('SECRET');
  await pass(100);

  const frames = rig.logged.filter(({ origin }) => origin === 'live');
  const redacted = frames.map((frame) => new Redactor().redact(frame, decoder));
  const outcomes = (frame: Frame) => {
    const { type, time, flaw, steps = [] } = decoder.decode(frame);
    return [type, time, flaw, steps.map(({ label, text, output, ...step }) => step)];
  };
  expect(frames.length).toBeGreaterThan(25);
  expect(JSON.stringify(redacted)).not.toContain('SECRET');
  expect(redacted.map(outcomes)).toEqual(frames.map(outcomes));
});
