import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decoders } from '@/lib/backends/decoders';
import { closeCutJson } from '@/lib/model/cut-json';
import { anyEvent } from '../testing/any-event';
import { exported, open, partOf, RUN, sessionOf } from '../testing/samples';
import { importEvents } from './import';
import { arrayElements } from './json-text';

const QUICK = { seed: 5, numRuns: 100 };
const lines = RUN.map((event) => JSON.stringify(event));
const FILES = {
  'an indented array': JSON.stringify(RUN, null, 2),
  'an array on one line': JSON.stringify(RUN),
  'an array with an event on each line': `[\n${lines.join(',\n')}\n]`,
  'indented objects in a row': RUN.map((event) => JSON.stringify(event, null, 2)).join('\n'),
  'a stream without its blank lines': lines.map((line) => `data: ${line}\n`).join(''),
  'JSON Lines': `${lines.join('\n')}\n`,
  'lines from an array': `${lines.join(',\n')},\n`,
  'a stream': `: hello\n\n${lines.map((line) => `data: ${line}`).join('\n\n')}`,
};

describe.each(Object.entries(FILES))('%s', (_, text) => {
  it.each([
    ['as it is', text],
    ['with a BOM and CRLF', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['with CR alone', text.replaceAll('\n', '\r')],
    ['between blank lines', `\n\n${text}\n \n`],
  ])('loads %s', async (_, saved) => {
    const { loaded, badLines, sessions } = await open(saved);
    expect(loaded.map(({ data }) => data)).toEqual(lines);
    expect(badLines).toEqual([]);
    expect(sessions).toMatchObject([{ kind: 'ag-ui' }]);
  });
});

describe('a bad line', () => {
  const [a, b] = lines;
  it.each([
    ['JSON Lines', `${a}\n{"type":\n\n7\n${b}`, [2, 4]],
    ['a stream', `data: ${a}\n\nHTTP/1.1 200 OK\n\ndata: ${b}\n\n`, [3]],
    ['an array', `[\n  ${a},\n  {"type": oops},\n  ${b}\n]`, [3]],
    ['an array, cut inside a string', `[\n  ${a},\n  {"type": "RUN\n  ${b}\n]`, [3]],
    ['an array inside a Markdown fence', `~~~json\n[${a},${b}]\n~~~`, [1, 3]],
    ['JSON Lines, of a stream', `${a}\ndata: ${a}\n${b}`, [2]],
    ['JSON Lines, that is no event', `{"trace":"x","tags":["a"]}\n${a}\n${b}`, [1]],
    ['JSON Lines, of a log', `[INFO] started\n${a}\n${b}`, [1]],
    ['an array that stops short', `[${a},${b},\n{"type":`, [2]],
  ])('in %s is reported by number, and the rest loads', async (_, text, numbers) => {
    const { loaded, badLines } = await open(text);
    expect(loaded.map(({ data }) => data)).toEqual([a, b]);
    expect(badLines.map(({ line }) => line)).toEqual(numbers);
  });

  it('that is a frame stays in the list, as a problem', async () => {
    const { badLines, inspection } = await open(`data: ${a}\n\nid: 2\ndata: <html>\n\n`);
    expect(badLines).toMatchObject([{ line: 4 }]);
    expect(inspection.index.faults).toEqual([{ rule: 'not-json', index: 1 }]);
  });
});

it.each([
  ['', 'holds no events'],
  ['{"error":"Unauthorized"}', 'not an event: {"error":"Unauthorized"}'],
  ['{"type":"error","error":{"type":"authentication_error"}}', 'not an event'],
  ['[]', 'holds no events'],
  ['name,age\nAda,36', 'Line 1: not valid JSON'],
  ['{\n  "events": []\n}', 'array of events'],
  ['{"format":"session-companion-events","version":2}', 'version 2'],
  [Buffer.from('\uFEFF[{}]', 'utf16le'), 'UTF-16'],
])('refuses %j and says why', async (text, cause) => {
  await expect(open(text)).rejects.toThrow(cause);
});

it('refuses a file past the limit without reading it', async () => {
  const huge = { name: 'huge.sse', size: 2 ** 32 } as File;
  await expect(importEvents(huge, decoders)).rejects.toThrow('larger than 2 GB');
});

it('tells a capture’s server by its events, and parts its sessions', async () => {
  const talos = await open('id: 1\ndata: {"type":"RunStarted","runId":"r","_sequenza":1}\n\n');
  expect(talos.sessions).toMatchObject([{ kind: 'talos' }]);
  expect(talos.loaded).toMatchObject([{ id: '1', seq: 1 }]);

  const idle = (sessionID: string) => ({
    payload: { type: 'session.idle', properties: { sessionID } },
  });
  const opencode = await open(JSON.stringify([idle('a'), idle('b'), idle('a')]));
  const { table } = opencode.inspection;
  expect([0, 1, 2].map((index) => table.session(index).title)).toEqual(['a', 'b', 'a']);
  expect(opencode.sessions).toMatchObject([{ kind: 'opencode' }, { kind: 'opencode' }]);
});

it('imports exactly the events that were exported', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a"\\\n\r\u2028é{', '\ud83d', '🙂', 'data:') });
  const property = fc.asyncProperty(fc.array(anyEvent(text), { minLength: 1 }), async (events) => {
    const part = partOf(sessionOf('talos', { evicted: 3 }), events);
    const { loaded, sessions } = await open(await exported([part], false));
    expect(loaded).toEqual(events);
    expect(sessions).toMatchObject([{ kind: 'talos', title: 'Fix the build', evicted: 3 }]);
    expect(sessions[0]?.key).not.toBe('c1/s1');
  });
  await fc.assert(property, QUICK);
});

it('keeps sub-agents and gaps through an export', async () => {
  const events = [{ origin: 'live' as const, data: '{}' }];
  const child = sessionOf('talos', { key: 'c1/s2', parentKey: 'c1/s1', endsInGap: true });
  const parts = [partOf(sessionOf('talos'), events), partOf(child, events, [1])];
  const { sessions } = await open(await exported(parts, true));
  expect(sessions[1]).toMatchObject({ parentKey: sessions[0]?.key, endsInGap: true });
});

it('numbers lines rightly when a line ending is split between two reads', async () => {
  const { loaded, badLines } = await open(`${lines[0]}\r`, `\n${lines[1]}\r`, '\noops');
  expect([loaded.length, badLines[0]?.line]).toEqual([2, 3]);
});

it('splits any array into its elements, however it is indented', () => {
  const property = fc.property(fc.array(fc.jsonValue()), fc.nat(4), (values, indent) => {
    const text = JSON.stringify(values, null, indent);
    expect([...arrayElements(text)].map((piece) => JSON.parse(piece.text))).toEqual(
      JSON.parse(text),
    );
  });
  fc.assert(property, QUICK);
});

it('reads the type of an event that was cut anywhere after it', () => {
  const property = fc.property(fc.jsonValue(), fc.nat(), (value, at) => {
    const [head, rest] = ['{"type":"Big",', `"value":${JSON.stringify(value)}}`];
    const cut = head + rest.slice(0, at % rest.length);
    expect(JSON.parse(closeCutJson(cut))).toMatchObject({ type: 'Big' });
  });
  fc.assert(property, QUICK);
});

it.each([
  ['not indented', `[\n${lines.join(',\n')}\n]`, 1],
  ['indented', `[\n  ${lines.join(',\n  ')}\n]`, 1],
  ['not in an array', lines.join('\n'), 0],
])('keeps all other events, one to a line and %s, wherever one is cut', async (_, text, head) => {
  const victim = lines[6] ?? '';
  for (let length = 1; length < victim.length; length++) {
    const { loaded, badLines } = await open(text.replace(victim, victim.slice(0, length)));
    expect(loaded.map(({ data }) => data)).toEqual(lines.toSpliced(6, 1));
    expect(badLines.map(({ line }) => line)).toEqual([7 + head]);
  }
});

it('names all the lines of a damaged object in a row of indented ones', async () => {
  const { loaded, badLines } = await open(FILES['indented objects in a row'].replace(/\n}/, ''));
  expect(loaded.map(({ data }) => data)).toEqual(lines.slice(1));
  expect(badLines).toMatchObject([{ line: 1, lastLine: 5 }]);
});

describe('an export after jq', async () => {
  const events = lines.map((data, at) => ({ origin: 'live' as const, at, data }));
  const text = await (await exported([partOf(sessionOf('ag-ui'), events)], false)).text();
  const rows = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const inLines = (all: unknown[], indent = 0) =>
    all.map((row) => JSON.stringify(row, null, indent)).join('\n');

  it.each([
    ['.', inLines(rows, 2), 'Fix the build'],
    ['-s .', JSON.stringify(rows, null, 2), 'Fix the build'],
    ['-sc .', JSON.stringify(rows), 'Fix the build'],
    ['select(.origin)', inLines(rows.slice(1)), 'Session 1'],
    [
      '.data |= fromjson',
      inLines(rows.map((row) => ({ ...row, data: row.data && JSON.parse(row.data) }))),
      'Fix the build',
    ],
  ])('%s loads as the export does', async (_, saved, title) => {
    const { loaded, badLines, sessions } = await open(saved);
    expect(loaded).toMatchObject(events);
    expect([badLines, sessions]).toMatchObject([[], [{ kind: 'ag-ui', title }]]);
  });

  it('keeps the sessions of two joined exports apart', async () => {
    const { sessions, events: count } = await open(text, text);
    expect([sessions.length, count]).toEqual([2, 2 * lines.length]);
  });
});
