import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { ClaudeTranslator } from '@/lib/records/claude-code/translator';
import { ClaudeTranscript } from '@/lib/records/testing/claude-transcript';
import { createRoutes } from '../server/routes';
import { Hub } from './hub';
import { readRecordPage } from './record-pages';

const folder = mkdtempSync(join(tmpdir(), 'record-'));
const path = join(folder, 'session.jsonl');
afterAll(() => rmSync(folder, { recursive: true }));

const read = (after = 0, before?: number) =>
  readRecordPage(path, new ClaudeTranslator('s1'), { after, before });

async function readAll() {
  const pages = [await read()];
  while (pages[0]?.from) pages.unshift(await read(0, pages[0].from));
  return { pages, events: pages.flatMap(({ entries }) => entries.map(({ event }) => event)) };
}

it('gives in pages exactly what one pass over the file gives', async () => {
  const transcript = new ClaudeTranscript();
  for (let turn = 0; turn < 60; turn++) transcript.turn(`t${turn}`, 'é'.repeat(turn ** 3));
  writeFileSync(path, transcript.text.replaceAll('\n', '\r\n'));
  const translator = new ClaudeTranslator('s1');
  const { pages, events } = await readAll();
  expect(pages.length).toBeGreaterThan(4);
  expect(events).toEqual(transcript.rows.flatMap((row) => translator.translate(row)));
});

it('leaves a half-written row for the next read', async () => {
  const { text } = new ClaudeTranscript().turn('one');
  writeFileSync(path, text.slice(0, -9));
  const first = await read();
  writeFileSync(path, text);
  expect(first.entries).toHaveLength(5);
  expect((await read(first.to)).entries).toMatchObject([
    { event: { steps: [{ kind: 'turn', id: 'prompt-0', action: 'end' }] } },
  ]);
});

it('reports a damaged or overlong row, and goes on', async () => {
  const { text } = new ClaudeTranscript()
    .prompt('Go')
    .say('x'.repeat(17 * 2 ** 20))
    .end();
  writeFileSync(path, `{"type":\n${text}`);
  const { events } = await readAll();
  expect(events.map((event) => event?.type)).toEqual([
    undefined,
    'turn-start',
    'prompt',
    undefined,
    'turn-end',
  ]);
});

it('is served for a session that the relay knows or knew, to a paired browser', async () => {
  writeFileSync(path, new ClaudeTranscript().turn('one').text);
  const hub = new Hub();
  const pairings = { authenticate: (token: string) => (token === 'good' ? 'browser' : undefined) };
  const routes = createRoutes({ hub, port: 1, pairings } as never);
  const statusOf = async (query: string, token = 'good') => {
    const headers = { host: '127.0.0.1:1', authorization: `Bearer ${token}` };
    return (await routes.request(`/v1/history?${query}`, { headers })).status;
  };
  hub.addSession({ id: 's1' }, { history: ({ after, before }) => read(after, before) });
  expect(await statusOf('session=s1')).toBe(200);
  expect(await statusOf('session=s1', 'other')).toBe(401);
  expect(await statusOf(`session=${path}`)).toBe(404);
  expect(await statusOf('session=s1&before=-1')).toBe(400);
  hub.removeSession('s1');
  expect(await statusOf('session=s1')).toBe(200);
});
