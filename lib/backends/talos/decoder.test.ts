import fc from 'fast-check';
import { expect, test } from 'vitest';
import { custom } from '@/e2e/servers/talos/journal';
import { TalosSimulator } from '@/e2e/servers/talos/simulator';
import { Redactor } from '@/lib/inspector/files/redact';
import type { DecodedEvent } from '@/lib/model/decoder';
import { spoiled } from '../testing/spoiled';
import { decoder } from './decoder';
import { EVENT_TYPES } from './events/summaries';
import { SAMPLES } from './testing/samples';

const ALL = Object.entries(SAMPLES).flatMap(([family, samples]) =>
  samples.map(([type, fields, summary]) => ({ family, type, fields, summary })),
);
const read = (event: object) => decoder.decode({ data: JSON.stringify(event) });
const asEvent = (type: string, fields: object) =>
  /^[a-z]/.test(type) ? custom(type, fields) : { ...fields, type };
const described = (type: string, fields: object) => read(asEvent(type, fields));

test.each(ALL)('$type reads as $summary', ({ fields, ...expected }) => {
  expect(described(expected.type, fields)).toMatchObject({ ...expected, flaw: undefined });
});

test('every event that is known has a sample', () => {
  expect(new Set(ALL.map(({ type }) => type))).toEqual(new Set(EVENT_TYPES.keys()));
});

test.each([
  [
    'run-update',
    { status: 'running', terminated: 1, total: 4 },
    'Workflow running: 1 of 4 steps done',
  ],
  ['run-error', { code: 'STORE_DOWN' }, 'Workflow stream failed: STORE_DOWN'],
])('%s is read by its name', (name, body, summary) => {
  expect(decoder.decode({ name, data: JSON.stringify(body) })).toMatchObject({
    type: name,
    family: 'run',
    summary,
  });
});

test('missing or mistyped fields still give one clean line', () => {
  const sample = fc
    .constantFrom(...ALL)
    .chain(({ type, fields }) => fc.tuple(fc.constant(type), spoiled(fields)));
  const property = fc.property(sample, ([type, fields]) => {
    const { summary } = described(type, fields);
    expect(summary).toMatch(/^[^\n]{1,200}$/);
    expect(summary).not.toMatch(/undefined|\[object|NaN/);
  });
  fc.assert(property, { numRuns: 3000, seed: 1 });
});

test("a turn's events are tied into items, with its usage and changes", () => {
  const session = new TalosSimulator().start('Turn', { prompt: 'Greet me' });
  session.say('Hi');
  session.call('scrivi', {})('Written', { exitCode: 0 });
  session.emit({ type: 'StateDelta', delta: [{ path: '/file/a.ts', value: 'b', prima: 'a' }] });
  session.spend(9, 1, 0.5);
  session.stop();
  const all = session.journal.events.map(read);
  const steps = all.flatMap((description) => description.steps ?? []);
  expect(steps.map(({ kind, action }) => `${kind} ${action}`).join(', ')).toBe(
    'turn start, message whole, message start, message delta, message end, ' +
      'tool start, tool delta, tool end, model whole, turn end',
  );
  expect(new Set(steps.filter(({ kind }) => kind === 'tool').map(({ id }) => id)).size).toBe(1);
  expect(steps[1]).toMatchObject({ label: 'user', text: 'Greet me' });
  expect(steps.at(-1)?.ending).toBe('stopped');
  expect(all.flatMap(({ usage }) => usage ?? [])).toEqual([{ input: 9, output: 1, cost: 0.5 }]);
  expect(all.flatMap(({ changes }) => changes ?? [])).toEqual([
    { type: 'change', path: 'a.ts', before: 'a', after: 'b' },
  ]);
});

test('only what is not JSON, or of an unknown standard type, is flawed', () => {
  expect(decoder.decode({ data: '{' }).flaw).toBe('not-json');
  expect(read({ type: 'Teleported' }).flaw).toBe('unknown-type');
  expect(read(custom('talos.new', null))).toMatchObject({ type: 'talos.new', flaw: undefined });
  expect(read({ type: 'RUN_STARTED' })).toMatchObject({ type: 'RunStarted', flaw: undefined });
});

test('a turn that a result woke has no prompt of the person’s', () => {
  const { steps } = described('RunStarted', { input: { consegna: 'Outcome', origine: 'delega' } });
  expect(steps).toEqual([{ kind: 'turn', action: 'start' }]);
});

test('a request names its call, and a call the sub-agent that it started', () => {
  const azione = { tipo: 'delega_sottotask', toolCallId: 'c1' };
  const content = 'Sub-agent 7f-3a started in the background (read-only).';
  expect([
    described('ApprovalRequested', { requestId: 'r1', azione }).steps,
    described('ToolCallResult', { messageId: 'm1', toolCallId: 'c1', content }).steps,
  ]).toMatchObject([[{ id: 'r1', callId: 'c1' }], [{ id: 'c1', childSessionId: '7f-3a' }]]);
});

test('a redacted event keeps its type and outcome, and none of anybody’s text', () => {
  const redactor = new Redactor();
  const outcomes = ({ type, steps = [], usage }: DecodedEvent) => ({
    type,
    usage,
    steps: steps.map(({ kind, id, action, ending, resolution, exitCode }) => ({
      kind,
      id,
      action,
      ending,
      resolution,
      exitCode,
    })),
  });
  const redacted = ALL.map(({ type, fields }) => {
    const data = JSON.stringify(asEvent(type, fields));
    const kept = redactor.redact({ origin: 'live', data }, decoder);
    expect(outcomes(decoder.decode(kept))).toEqual(outcomes(decoder.decode({ data })));
    return kept.data;
  });
  expect(redacted.join()).not.toMatch(
    /Left|Next|Why|Who|Lint|Ready|Chart|Slow|shop|a\/b|"ls"|"ok"/,
  );
});
