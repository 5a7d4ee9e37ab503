import fc from 'fast-check';
import { expect, test } from 'vitest';
import { custom } from '@/e2e/servers/talos/journal';
import { TalosSimulator } from '@/e2e/servers/talos/simulator';
import { spoiled } from '../testing/spoiled';
import { decoder } from './decoder';
import { MEANINGS } from './summaries';
import { SAMPLES } from './testing/samples';

const ALL = Object.entries(SAMPLES).flatMap(([family, samples]) =>
  samples.map(([type, fields, summary]) => ({ family, type, fields, summary })),
);
const read = (event: object) => decoder.decode({ data: JSON.stringify(event) });
const described = (type: string, fields: object) =>
  read(/^[a-z]/.test(type) ? custom(type, fields) : { ...fields, type });

test.each(ALL)('$type reads as $summary', ({ fields, ...expected }) => {
  expect(described(expected.type, fields)).toMatchObject({ ...expected, flaw: undefined });
});

test('every event that has a meaning has a sample', () => {
  expect(new Set(ALL.map(({ type }) => type))).toEqual(new Set(MEANINGS.keys()));
});

test.each([
  [
    'run-update',
    { status: 'running', terminated: 1, total: 4 },
    'Workflow running: 1 of 4 steps done',
  ],
  ['run-error', { code: 'STORE_DOWN' }, 'Workflow stream failed: STORE_DOWN'],
])('%s is read by its name', (name, body, summary) => {
  expect(decoder.decode({ name, data: JSON.stringify(body) })).toEqual({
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
  const session = new TalosSimulator().start('Turn');
  session.say('Hi');
  session.call('scrivi', {})('Written', { exitCode: 0 });
  session.emit({ type: 'StateDelta', delta: [{ path: '/file/a.ts', value: 'b', prima: 'a' }] });
  session.spend(9, 1, 0.5);
  session.stop();
  const all = session.journal.events.map(read);
  const steps = all.flatMap((description) => description.steps ?? []);
  expect(steps.map(({ kind, action }) => `${kind} ${action}`).join(', ')).toBe(
    'turn start, message start, message delta, message end, ' +
      'tool start, tool delta, tool end, model whole, turn end',
  );
  expect(new Set(steps.filter(({ kind }) => kind === 'tool').map(({ id }) => id)).size).toBe(1);
  expect(steps.at(-1)?.failed).toBe(false);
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
