import 'fake-indexeddb/auto';
import { deleteDB } from 'idb';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import { eventAt, lengthOf, orderAt } from '@/lib/model/chunk';
import { type EventOrigin, type LoggedEvent, MAX_EVENT_CHARACTERS } from '@/lib/model/logged-event';
import { openLog, STORES } from './database';
import { clearLog, LogSnapshot, loggedSessions, watchLog } from './reader';
import { storeBatch } from './store-batch';
import { readUnstored } from './unstored';
import { LogWriter } from './writer';

const SETTINGS = { enabled: true, maxDays: 7, maxMegabytes: 256 };
const SESSION = { connectionId: 'c1', sessionId: 's1' };
let writer: LogWriter;

beforeEach(async () => {
  fakeBrowser.reset();
  await clearLog();
  restart();
});

function restart(settings = SETTINGS) {
  writer = new LogWriter();
  writer.configure(settings);
}

afterEach(async () => {
  await writer.stored();
  vi.restoreAllMocks();
});

function write(
  seqs: number[],
  origin: EventOrigin = 'live',
  data = '',
  session = 's1',
): Promise<void> {
  for (const seq of seqs) writer.append('c1', session, { origin, seq, data });
  return writer.stored();
}

/** In the order in which the panel lists them. */
async function held(session = 's1'): Promise<LoggedEvent[]> {
  const log = await LogSnapshot.open();
  const chunks = [];
  const records = [...log.sessions.values()].filter(({ sessionId }) => sessionId === session);
  for await (const each of log.inOrder(records)) chunks.push(each);
  const placed = chunks.flatMap(({ chunk }) =>
    Array.from(
      { length: lengthOf(chunk) },
      (_, at) => [orderAt(chunk, at), eventAt(chunk, at)] as const,
    ),
  );
  return placed.sort((a, b) => a[0] - b[0]).map(([, event]) => event);
}

/** Each event's `seq`, or else its data, which for a gap is the cause. */
const heldSeqs = async (session?: string) =>
  (await held(session)).map(({ seq, data }) => seq ?? data);

function say(...texts: string[]): Promise<void> {
  for (const data of texts) writer.append('c1', 's1', { origin: 'live', data });
  return writer.stored();
}

async function endsInGap() {
  const log = await LogSnapshot.open();
  return log.endsInGap(log.sessions.get('c1/s1') ?? expect.unreachable());
}

const upTo = (last: number): number[] => Array.from({ length: last }, (_, index) => index + 1);

it('keeps each event once, across workers', async () => {
  await write([1, 2]);
  restart();
  expect(await writer.lastSeq(SESSION)).toBe(2);
  await write([1, 2, 3], 'replay');
  expect(await heldSeqs()).toEqual([1, 2, 3]);
});

it('reads a long session whole, or only its end', async () => {
  await write(upTo(21_000));
  expect(await heldSeqs()).toEqual(upTo(21_000));
  const newest = await (await LogSnapshot.open()).newest('c1/s1', 1_500);
  expect(newest.map((chunk) => [eventAt(chunk, 0).seq, lengthOf(chunk)])).toEqual([
    [19_501, 500],
    [20_001, 1_000],
  ]);
});

it('merges the chunks of a slow stream, and keeps every event and total', async () => {
  const log = await openLog();
  const names = { ...SESSION, key: 'c1/s1' };
  const data = 'é'.repeat(2_000);
  for (const seq of upTo(600)) {
    const events = [{ origin: 'live' as const, seq, id: String(seq), data }];
    await storeBatch(log.transaction(STORES, 'readwrite'), {
      names,
      events,
      orders: [seq],
      lost: 0,
    });
  }
  expect(await held()).toMatchObject(upTo(600).map((seq) => ({ seq, id: String(seq), data })));
  const infos = await log.getAll('receipts');
  expect(infos.length).toBeLessThan(35);
  expect(await log.count('chunks')).toBe(infos.length);
  const sum = (key: 'events' | 'bytes') => infos.reduce((total, info) => total + info[key], 0);
  expect(await loggedSessions()).toMatchObject([{ events: sum('events'), bytes: sum('bytes') }]);
});

describe('a gap in events that cannot be replayed', () => {
  const OFF = { ...SETTINGS, enabled: false };

  it('is marked where the log was off, though the worker restarted', async () => {
    await say('a');
    restart(OFF);
    await say('b', 'c');
    expect(await endsInGap()).toBe(true);
    restart();
    await say('d');
    expect([await heldSeqs(), await endsInGap()]).toEqual([['a', 'log-off', 'd'], false]);
  });

  it('is not marked if nothing happened while the log was off', async () => {
    await say('a');
    writer.configure(OFF);
    writer.configure(SETTINGS);
    await say('b');
    expect(await heldSeqs()).toEqual(['a', 'b']);
  });

  it('leaves no record of a new session while the log is off', async () => {
    writer.configure(OFF);
    await say('a');
    expect(await loggedSessions()).toEqual([]);
    writer.configure(SETTINGS);
    await say('b');
    expect(await heldSeqs()).toEqual(['log-off', 'b']);
  });

  it.each([
    ['cleared', clearLog],
    ['deleted', () => deleteDB('event-log')],
  ])('is marked where the log was %s', async (_, remove) => {
    await say('a');
    await remove();
    await say('b');
    expect(await heldSeqs()).toEqual(['cleared', 'b']);
  });

  it('is not marked before a session’s first event', async () => {
    const reconnect = () =>
      writer.append('c1', 's1', { origin: 'reconnect', name: 'gap', data: '' });
    reconnect();
    await say('a');
    reconnect();
    await say('b');
    expect(await heldSeqs()).toEqual(['a', '', 'b']);
  });

  it('follows every session of a server whose stream was interrupted', async () => {
    await say('a');
    writer.append('c1', '', { origin: 'reconnect', name: 'gap', data: '' });
    await writer.stored();
    expect(await endsInGap()).toBe(true);
  });
});

it('knows a new session’s kind of server before the session is named', async () => {
  writer.label(SESSION, { kind: 'talos', server: 'Desk', title: 'First' });
  await write([1], 'live', '', 'unnamed');
  expect(await loggedSessions()).toMatchObject([
    { sessionId: 'unnamed', kind: 'talos', server: 'Desk' },
  ]);
});

it('names a session that has events, and keeps no record of one that has none', async () => {
  const names = { kind: 'talos', server: 'Desk', title: 'First' };
  writer.label(SESSION, names);
  writer.label({ ...SESSION, sessionId: 'idle' }, names);
  await write([1]);
  writer.label(SESSION, { ...names, title: 'Second' });
  await writer.stored();
  expect(await loggedSessions()).toMatchObject([{ title: 'Second', server: 'Desk', events: 1 }]);
});

it('tells readers of each change', async () => {
  const listener = vi.fn();
  await writer.stored();
  const stop = watchLog(listener);
  listener.mockClear();
  await write([1]);
  await vi.waitFor(() => expect(listener).toHaveBeenCalled());
  stop();
});

it('cuts an oversized event, and says how long it was', async () => {
  await write([1], 'live', 'x'.repeat(3 * MAX_EVENT_CHARACTERS));
  const [event] = await held();
  expect([event?.data.length, event?.cutFrom]).toEqual([
    MAX_EVENT_CHARACTERS,
    3 * MAX_EVENT_CHARACTERS,
  ]);
});

describe('eviction', () => {
  it('takes the oldest events of any session once the log is too large', async () => {
    writer.configure({ ...SETTINGS, maxMegabytes: 2 });
    const data = 'x'.repeat(600_000);
    await write([1, 2], 'live', data);
    await write([1], 'live', data, 's2');
    await write([3], 'live', data);
    expect([await heldSeqs(), await heldSeqs('s2')]).toEqual([[2, 3], [1]]);
    expect(await loggedSessions()).toMatchObject([{ events: 2, evicted: 1 }, { evicted: 0 }]);
    // Or opening the session would fetch what must be evicted again.
    expect(await writer.lastSeq(SESSION)).toBe(3);
  });

  it('takes what is too old, and forgets a session with nothing left', async () => {
    await write([1, 2]);
    vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 8 * 86_400_000);
    await write([1], 'live', '', 's2');
    expect(await loggedSessions()).toMatchObject([{ sessionId: 's2', events: 1 }]);
    expect(await writer.lastSeq(SESSION)).toBe(0);
  });
});

describe('history that the log missed', () => {
  it('is asked for and put first, after the log was cleared', async () => {
    await write([1, 2, 3, 4]);
    await clearLog();
    await write([5, 6]);
    expect(await writer.lastSeq(SESSION)).toBe(0);
    // A replay joins deltas, and so skips numbers.
    await write([1], 'replay');
    await write([3, 4, 5, 6, 7], 'replay');
    expect(await heldSeqs()).toEqual([1, 3, 4, 5, 6, 7]);
    expect(await writer.lastSeq(SESSION)).toBe(7);
  });

  it('is put in the middle, after the log was off', async () => {
    await write([1]);
    writer.configure({ ...SETTINGS, enabled: false });
    await write([2, 3]);
    writer.configure(SETTINGS);
    await write([4], 'replay');
    expect([await heldSeqs(), await writer.lastSeq(SESSION)]).toEqual([[1, 'log-off', 4], 1]);
    await write([2, 3, 4], 'replay');
    expect([await heldSeqs(), await writer.lastSeq(SESSION)]).toEqual([[1, 2, 3, 4], 4]);
  });

  it('is still asked for after a replay that began inside it', async () => {
    await write([5]);
    await write([3, 4, 5], 'replay');
    expect(await writer.lastSeq(SESSION)).toBe(0);
  });
});

it('survives a full disk: it counts what was lost, and writes again when it can', async () => {
  await write([1]);
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  const full = vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(() => {
    throw new DOMException('No space.', 'QuotaExceededError');
  });
  await expect(write([2, 3])).resolves.toBeUndefined();
  expect(await readUnstored()).toEqual([{ ...SESSION, events: 2 }]);
  full.mockRestore();
  restart();
  await write([4]);
  expect([await loggedSessions(), await readUnstored()]).toMatchObject([[{ lost: 2 }], []]);
  expect([await heldSeqs(), await writer.lastSeq(SESSION)]).toEqual([[1, 'full', 4], 1]);
  await write([2, 3, 4], 'replay');
  expect([await loggedSessions(), await heldSeqs()]).toMatchObject([[{ lost: 0 }], upTo(4)]);
});
