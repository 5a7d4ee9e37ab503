import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Inspection } from './inspection';
import { parseQuery } from './query';
import { type Rows, rowOf } from './rows';
import { eventsOf, inspect, live, partOf, RUN, sourceOf } from './testing/samples';
import { joinDeltas } from './transcript';

const run = [
  partOf(
    sourceOf('ag-ui'),
    RUN.map((event) => live(event)),
  ),
];
const listed = (rows: Rows): number[][] =>
  Array.from({ length: rows.length }, (_, row) => rows.all(row));

it.each<[string, number[]]>([
  ['PERCHÉ', [2]],
  ['rm -rf', [6]],
  ['"rm -rf"', [6]],
  ['"-rf rm"', []],
  ['/tmp/build', [7]],
  ['arguments complete', [8]],
  ['.*', []],
  ['/run_(started|finished)/', [0, 10]],
  ['/^tool result/', [9]],
  ['/rm -r/ type:args', [6]],
  ['type:TextMessageContent type:run_', [0, 2, 3, 10]],
  ['-type:tool -type:text', [0, 10]],
  ['tool:shell -type:args', [5, 8, 9]],
  ['type: removed', [9]],
  ['type:result -tool:shell', []],
  ['/REMOVED/g', [9]],
])('filters by %s', async (text, expected) => {
  const inspection = await inspect(run);
  inspection.filter(parseQuery(text), false);
  await inspection.settled();
  expect(listed(inspection.rows).flat()).toEqual(expected);
});

it('filters by family', async () => {
  const inspection = await inspect(run);
  inspection.filter(parseQuery('', ['run', 'text']), false);
  await inspection.settled();
  expect(listed(inspection.rows).flat()).toEqual([0, 1, 2, 3, 4, 10]);
});

it('finds any text without a slash, quote or colon in itself', () => {
  const property = fc.property(fc.stringMatching(/^[^/":]+$/), (text) => {
    expect(parseQuery(text).words.every((word) => word.test(text))).toBe(true);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

it('refuses an expression that is not valid', () => {
  expect(() => parseQuery('/(a/')).toThrow(SyntaxError);
});

it('gives up a filter that had to be stopped, and takes the next', async () => {
  const inspection = await inspect(run, () => Promise.reject(new Error('Too slow.')));
  inspection.filter(parseQuery('/a/'), false);
  await inspection.settled();
  expect([inspection.failure, inspection.rows.length]).toEqual(['Too slow.', 0]);
  inspection.filter(parseQuery('removed'), false);
  await inspection.settled();
  expect([inspection.failure, inspection.rows.length]).toEqual([undefined, 1]);
});

it('ends with the same rows when the filter is set before the events are read', async () => {
  const inspection = new Inspection(
    () => Promise.reject(),
    () => {},
  );
  inspection.append(run);
  inspection.filter(parseQuery('complete'), false);
  await inspection.settled();
  expect(listed(inspection.rows).flat()).toEqual([4, 8]);
});

it('folds a run of deltas, and goes on folding as it grows', async () => {
  const source = sourceOf('ag-ui');
  const events = RUN.map((event) => live(event));
  const inspection = await inspect([partOf(source, events.slice(0, 3))]);
  inspection.filter(parseQuery(''), true);
  await inspection.settled();
  inspection.append([partOf(source, events.slice(3), [3, 4, 5, 6, 7, 8, 9, 10])]);
  await inspection.settled();
  const { rows, table } = inspection;
  expect(listed(rows)).toEqual([[0], [1], [2, 3], [4], [5], [6, 7], [8], [9], [10]]);
  expect([rowOf(rows, 7), rows.last(5), rows.count(5)]).toEqual([5, 7, 2]);
  expect(joinDeltas(table, rows.all(2))).toBe('Perché no? 🙂');
});

it('interleaves sessions, and puts history that came late in its place', async () => {
  const [a, b] = [sourceOf('talos'), sourceOf('talos', { key: 'c1/s2' })];
  const late = partOf(
    a,
    [live('a1', { seq: 1, origin: 'replay' }), live('a2', { seq: 2, origin: 'replay' })],
    [9.5, 9.5],
  );
  const early = [partOf(a, [live('a3'), live('a4')], [10, 12]), partOf(b, [live('b1')], [11])];
  expect((await inspect(early)).table.canAppend([late])).toBe(false);
  const inspection = await inspect([...early, late]);
  expect(eventsOf(inspection).map(({ data }) => JSON.parse(data))).toEqual([
    'a1',
    'a2',
    'a3',
    'b1',
    'a4',
  ]);
  expect([...inspection.table.boundaries]).toEqual([
    [0, 'replay'],
    [2, 'live'],
  ]);
});
