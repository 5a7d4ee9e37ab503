import fc from 'fast-check';
import { expect, it } from 'vitest';
import { joinDeltas } from './analysis/transcript';
import { parseTerms, type Query } from './filter/query';
import type { Rows } from './filter/rows';
import { Inspection } from './inspection';
import { eventsOf, inspect, live, partOf, RUN, sessionOf } from './testing/samples';

const run = [
  partOf(
    sessionOf('ag-ui'),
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
  inspection.filter(parseTerms(text));
  await inspection.settled();
  expect(listed(inspection.rows).flat()).toEqual(expected);
});

it('filters by family', async () => {
  const inspection = await inspect(run);
  inspection.filter({ ...parseTerms(''), families: ['run', 'text'] });
  await inspection.settled();
  expect(listed(inspection.rows).flat()).toEqual([0, 1, 2, 3, 4, 10]);
});

it('finds any text without a slash, quote or colon in itself', () => {
  const property = fc.property(fc.stringMatching(/^[^/":]+$/), (text) => {
    expect(parseTerms(text).words.every((word) => word.test(text))).toBe(true);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

it('refuses an expression that is not valid', () => {
  expect(() => parseTerms('/(a/')).toThrow(SyntaxError);
});

it('gives up a filter that had to be stopped, and takes the next', async () => {
  const inspection = await inspect(run, () => Promise.reject(new Error('Too slow.')));
  inspection.filter(parseTerms('/a/'));
  await inspection.settled();
  expect([inspection.failure, inspection.rows.length]).toEqual(['Too slow.', 0]);
  inspection.filter(parseTerms('removed'));
  await inspection.settled();
  expect([inspection.failure, inspection.rows.length]).toEqual([undefined, 1]);
});

it('ends with the same rows when the filter is set before the events are read', async () => {
  const inspection = new Inspection(
    () => Promise.reject(),
    () => {},
  );
  inspection.append(run);
  inspection.filter(parseTerms('complete'));
  await inspection.settled();
  expect(listed(inspection.rows).flat()).toEqual([4, 8]);
});

it('folds a run of deltas, and goes on folding as it grows', async () => {
  const session = sessionOf('ag-ui');
  const events = RUN.map((event) => live(event));
  const inspection = await inspect([partOf(session, events.slice(0, 3))]);
  inspection.filter({ ...parseTerms(''), folds: true });
  await inspection.settled();
  inspection.append([partOf(session, events.slice(3), [3, 4, 5, 6, 7, 8, 9, 10])]);
  await inspection.settled();
  const { rows, table } = inspection;
  expect(listed(rows)).toEqual([[0], [1], [2, 3], [4], [5], [6, 7], [8], [9], [10]]);
  expect([rows.rowOf(7), rows.last(5), rows.count(5)]).toEqual([5, 7, 2]);
  expect(joinDeltas(table, rows.all(2))).toBe('Perché no? 🙂');
});

it('interleaves sessions, and puts history that came late in its place', async () => {
  const [a, b] = [sessionOf('talos'), sessionOf('talos', { key: 'c1/s2' })];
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

async function filtered(inspection: Inspection, text: string, more?: Partial<Query>) {
  inspection.filter({ ...parseTerms(text), ...more });
  await inspection.settled();
  return listed(inspection.rows).flat();
}

it('finds text that JSON has escaped, once or twice', async () => {
  const input = { path: 'C:\\work\\src', note: 'say "hi"' };
  const events = [
    live({ type: 'RAW', event: input }),
    live({ type: 'RAW', event: JSON.stringify(input) }),
    { origin: 'live' as const, data: '{"type":"RAW","event":"Perch\\u00e9 C:\\/work"}' },
  ];
  const inspection = await inspect([partOf(sessionOf('ag-ui'), events)]);
  expect(await filtered(inspection, 'c:\\work\\src')).toEqual([0, 1]);
  expect(await filtered(inspection, 'say hi"')).toEqual([0, 1]);
  expect(await filtered(inspection, 'PERCHÉ C:/work')).toEqual([2]);
  expect(await filtered(inspection, '}{')).toEqual([]);
});

it('filters by time or by item, and lets through an event that a link led to', async () => {
  const inspection = await inspect(run);
  const range = { from: 1_700_000_002_000, to: 1_700_000_004_500 };
  expect(await filtered(inspection, '', { range })).toEqual([2, 3, 4]);
  expect(await filtered(inspection, '', { item: inspection.index.itemAt(6) })).toEqual([
    5, 6, 7, 8, 9,
  ]);
  expect(await filtered(inspection, '/rm -rf/', { pinned: 9 })).toEqual([6, 9]);
});

it('ends with the rows of the last filter, however filters and events interleave', async () => {
  const session = sessionOf('ag-ui');
  const text = fc.constantFrom('', 'red', 'green', '/gre+n/', 'type:raw red');
  const action = fc.oneof(text, fc.constantFrom(1, 40, 10_500), fc.constant(undefined));
  const property = fc.asyncProperty(fc.array(action, { maxLength: 6 }), async (actions) => {
    const inspection = await inspect([]);
    const colours: string[] = [];
    let last = '';
    for (const each of actions) {
      if (each === undefined) await new Promise((resolve) => setTimeout(resolve));
      else if (typeof each === 'string') {
        last = each;
        inspection.filter(parseTerms(each));
      } else {
        const orders = Array.from({ length: each }, (_, step) => colours.length + step);
        for (const order of orders) colours.push(order % 7 ? 'red' : 'green');
        const events = orders.map((order) => live({ type: 'RAW', event: colours[order] }));
        inspection.append([partOf(session, events, orders)]);
      }
    }
    await inspection.settled();
    const wanted = last.includes('gre') ? 'green' : last && 'red';
    expect(inspection.rows.length).toBe(colours.filter((each) => each.includes(wanted)).length);
  });
  await fc.assert(property, { seed: 5, numRuns: 25 });
});

it('orders any sessions’ events by arrival', async () => {
  const owners = fc.array(fc.nat(4), { maxLength: 60 });
  const property = fc.asyncProperty(owners, async (ownerOf) => {
    const groups = new Map<string, number[]>();
    for (const [order, owner] of ownerOf.entries()) {
      const key = `${owner} ${order >> 4}`;
      groups.set(key, [...(groups.get(key) ?? []), order]);
    }
    const parts = [...groups].reverse().map(([key, orders]) =>
      partOf(
        sessionOf('ag-ui', { key }),
        orders.map((order) => live(order)),
        orders,
      ),
    );
    expect(eventsOf(await inspect(parts)).map(({ data }) => Number(data))).toEqual([
      ...ownerOf.keys(),
    ]);
  });
  await fc.assert(property, { seed: 5, numRuns: 50 });
});
