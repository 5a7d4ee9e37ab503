import 'fake-indexeddb/auto';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import { decoder } from '@/lib/backends/relay/decoder';
import { eventsOf, inspect, sessionOf } from '@/lib/inspector/testing/samples';
import type { RecordSource } from '@/lib/model/event-sink';
import { BEGAN_UNHEARD, GAP, isGap } from '@/lib/model/logged-event';
import { ClaudeTranslator } from '@/lib/records/claude-code/translator';
import { ClaudeTranscript } from '@/lib/records/testing/claude-transcript';
import { clearLog, LogSnapshot } from './reader';
import { LogWriter } from './writer';

const SETTINGS = { enabled: true, maxDays: 7, maxMegabytes: 256 };
const SESSION = { connectionId: 'c1', sessionId: 's1' };
let writer: LogWriter;

async function reset(settings = SETTINGS) {
  await clearLog();
  writer = new LogWriter();
  writer.configure(settings);
}

beforeEach(async () => {
  fakeBrowser.reset();
  // The writer's wait for a quiet moment is all that takes time here.
  vi.stubGlobal('setTimeout', (work: () => void) => setImmediate(work));
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  await reset();
});

afterEach(async () => {
  await writer.stored();
  vi.unstubAllGlobals();
});

/** Six events for each turn. */
function recordOf(turns: number, { startedAt = Date.now(), output = 'ok' } = {}): string[] {
  const transcript = new ClaudeTranscript(startedAt);
  for (let turn = 0; turn < turns; turn++) transcript.turn(`t${turn}`, output);
  const translator = new ClaudeTranslator('s1');
  return transcript.rows
    .flatMap((row) => translator.translate(row))
    .map((event) => JSON.stringify(event));
}

function hear(...frames: string[]) {
  for (const data of frames) writer.append('c1', 's1', { origin: 'live', at: Date.now(), data });
}

function reconnect() {
  writer.append('c1', 's1', { origin: 'reconnect', name: GAP, data: BEGAN_UNHEARD });
}

function sourceOf(record: (string | undefined)[], size = 4): RecordSource {
  return {
    async read({ after, before = record.length }) {
      const from = Math.max(after, before - size);
      const entries = record.slice(from, before).map((data, index) => ({
        position: from + index,
        frame: data ? { data } : undefined,
      }));
      return { entries, from, to: before };
    },
    decode: decoder.decode,
    isWanted: () => true,
  };
}

async function held() {
  await writer.stored();
  const log = await LogSnapshot.open();
  const session = sessionOf('relay');
  const parts = [];
  for await (const { chunk } of log.chunks('c1/s1')) parts.push({ session, chunk });
  const events = eventsOf(await inspect(parts));
  expect(log.sessions.get('c1/s1')?.events ?? 0).toBe(events.length);
  return events.map((event) => (isGap(event) ? `gap ${event.data}` : event.data));
}

it('ends with each event once and in order, whatever was heard and however the clocks differ', async () => {
  const fate = fc.constantFrom('heard', 'heard', 'missed', 'missed', 'missed, then read');
  const fates = fc.array(fate, { minLength: 18, maxLength: 18 });
  const skews = fc.constantFrom(0, -9_000, -3_600_000, 3_600_000);
  const property = fc.asyncProperty(fates, skews, fc.nat(7), async (all, skew, size) => {
    await reset();
    const record = recordOf(3, { startedAt: Date.now() + skew });
    for (const [index, data] of record.entries()) {
      if (all[index] === 'heard') hear(data);
      else reconnect();
      if (all[index] === 'missed, then read')
        await writer.fill(SESSION, sourceOf(record.slice(0, index + 1), size + 1));
    }
    await writer.fill(SESSION, sourceOf(record, size + 1));
    expect(await held()).toEqual(record);
  });
  await fc.assert(property, { seed: 21, numRuns: 40 });
});

it('finds the end of a session whose history was written backward', async () => {
  const record = recordOf(4);
  const lastEvents = async (bytes: number) => {
    await writer.stored();
    const chunks = await (await LogSnapshot.open()).end('c1/s1', bytes);
    const parts = chunks.map((chunk) => ({ session: sessionOf('relay'), chunk }));
    return eventsOf(await inspect(parts)).map(({ data }) => data);
  };
  await writer.fill(SESSION, sourceOf(record.slice(0, 20)));
  expect(await lastEvents(1)).toEqual(record.slice(16, 20));
  hear(...record.slice(20));
  expect(await lastEvents(1)).toEqual(record.slice(20));
  expect(await lastEvents(Infinity)).toEqual(record);
});

it('drops a live event that a page has just brought', async () => {
  const record = recordOf(2);
  await writer.fill(SESSION, sourceOf(record.slice(0, 8)));
  hear(...record.slice(6));
  expect(await held()).toEqual(record);
});

it('knows a message that was logged under another id', async () => {
  const record = recordOf(1);
  const heard = record.map((data) => data.replaceAll('"row-', '"random-'));
  hear(...heard);
  await writer.fill(SESSION, sourceOf(record));
  expect(await held()).toEqual(heard);
});

it('reads only what is new the second time', async () => {
  const record = recordOf(3);
  await writer.fill(SESSION, sourceOf(record.slice(0, 16)));
  const source = sourceOf(record);
  const read = vi.spyOn(source, 'read');
  await writer.fill(SESSION, source);
  expect(read.mock.calls).toEqual([[{ after: 16 }]]);
});

it('leaves the gap where the server has no record', async () => {
  reconnect();
  hear('{}');
  await writer.fill(SESSION, { ...sourceOf([]), read: async () => undefined });
  expect(await held()).toEqual(['gap ', '{}']);
});

it('leaves the gap where the record was deleted, but not before a first prompt', async () => {
  reconnect();
  await writer.fill(SESSION, sourceOf([]));
  expect(await held()).toEqual([]);
  const record = recordOf(1);
  hear(...record.slice(0, 2));
  reconnect();
  hear(...record.slice(4));
  await writer.fill(SESSION, sourceOf([]));
  expect(await held()).toEqual([...record.slice(0, 2), 'gap ', ...record.slice(4)]);
});

it('marks a row that cannot be read, for good', async () => {
  const record = recordOf(1).with(3, undefined as never);
  for (const _ of [1, 2]) await writer.fill(SESSION, sourceOf(record));
  expect(await held()).toEqual(record.with(3, 'gap unreadable'));
});

it('says why it stopped short, until a later read gets through', async () => {
  const record = recordOf(2);
  const source = sourceOf(record);
  await writer.fill(SESSION, { ...source, isWanted: () => false });
  expect(await held()).toEqual(['gap unread', ...record.slice(8)]);
  const read: RecordSource['read'] = (range) =>
    range.before === 4 ? Promise.reject(new Error('EIO')) : source.read(range);
  await writer.fill(SESSION, { ...source, read });
  expect(await held()).toEqual(['gap unreadable', ...record.slice(4)]);
  await writer.fill(SESSION, source);
  expect(await held()).toEqual(record);
});

it('keeps the latest part of a record that is longer than the log', async () => {
  await reset({ ...SETTINGS, maxMegabytes: 1 });
  const record = recordOf(100, { output: 'x'.repeat(20_000) });
  await writer.fill(SESSION, sourceOf(record, 6));
  const [first, ...rest] = await held();
  expect(first).toBe('gap evicted');
  expect(rest.length).toBeGreaterThan(200);
  expect(rest).toEqual(record.slice(-rest.length));
});

it('reads nothing while the log is off, and fills that time once it is on', async () => {
  const record = recordOf(2);
  hear(...record.slice(0, 6));
  writer.configure({ ...SETTINGS, enabled: false });
  hear(...record.slice(6));
  const source = sourceOf(record);
  const read = vi.spyOn(source, 'read');
  await writer.fill(SESSION, source);
  expect(read).not.toHaveBeenCalled();
  writer.configure(SETTINGS);
  await vi.waitFor(async () => expect(await held()).toEqual(record));
  hear('{}');
  expect(await held()).toEqual([...record, '{}']);
});

it.each([1, 2, 3, 5])(
  'leaves out what was read of a secrets file, with pages of %i',
  async (size) => {
    const steps = [
      ...['.env', 'cart.ts'].map((path) => ({
        id: path,
        action: 'start',
        text: JSON.stringify({ path }),
      })),
      { id: 'cart.ts', action: 'end', output: 'total = 1' },
      { id: '.env', action: 'end', output: 'KEY=hunter2' },
    ];
    const record = steps.map((step) =>
      JSON.stringify({ type: 'call', family: 'tool', steps: [{ kind: 'tool', ...step }] }),
    );
    await writer.fill(SESSION, sourceOf(record, size));
    expect(await held()).toEqual([...record.slice(0, 3), expect.stringContaining('are not kept')]);
  },
);
