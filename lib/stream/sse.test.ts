import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { MAX_CHARACTERS } from './http';
import { subscribeSse } from './sse';

const encode = (text: string) => new TextEncoder().encode(text);

function reply(chunks: Uint8Array[], { type = 'text/event-stream', stayOpen = false } = {}) {
  return (signal: AbortSignal) =>
    new Response(
      new ReadableStream({
        start(controller) {
          for (const chunk of chunks) controller.enqueue(chunk);
          if (stayOpen) signal.addEventListener('abort', () => controller.error(signal.reason));
          else controller.close();
        },
      }),
      { headers: { 'content-type': type } },
    );
}

/** Serves the replies in turn, and then the 204 that ends the reading. */
async function read(...replies: ((signal: AbortSignal) => Response)[]) {
  const events: { data: string; id: string; name?: string }[] = [];
  const attempts: { at: number; lastEventId: string | null; init: RequestInit }[] = [];
  const drops: string[] = [];
  const fetch = async (_: string, init: RequestInit) => {
    attempts.push({
      at: Date.now(),
      lastEventId: new Headers(init.headers).get('last-event-id'),
      init,
    });
    return replies.shift()?.(init.signal as AbortSignal) ?? new Response(null, { status: 204 });
  };
  const done = subscribeSse(
    { fetch, credentials: 'omit' },
    {
      url: () => 'http://127.0.0.1:1/events',
      idleTimeoutMs: 30_000,
      signal: new AbortController().signal,
      onFrame: ({ data, name }, id) => events.push({ data, id, name }),
      onDrop: ({ cause }) => drops.push(cause),
    },
  );
  await vi.runAllTimersAsync();
  await done;
  const waits = attempts.slice(1).map(({ at }, index) => at - attempts[index].at);
  return { events, attempts, drops, waits };
}

beforeEach(() =>
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] }),
);
afterEach(() => vi.useRealTimers());

const X = 'x'.repeat(2048);
const accents = (eol: string) => `data: perché 👩‍💻${eol}data: già${eol}${eol}data: 終${eol}${eol}`;

// The inputs of web-platform-tests' eventsource/format-* cases (BSD-3-Clause), and line endings.
const FORMATS: [name: string, body: string, data: string[], ids?: string[]][] = [
  ['bom', '\uFEFFdata:1\n\n\uFEFFdata:2\n\ndata:3\n\n\n', ['1', '3']],
  ['bom-2', '\uFEFF\uFEFFdata:1\n\ndata:2\n\ndata:3\n\n\n', ['2', '3']],
  [
    'comments',
    `data:1\r:\0\n:\r\ndata:2\n:${X}\rdata:3\n:data:fail\r:${X}\ndata:4\n\n`,
    ['1\n2\n3\n4'],
  ],
  ['data-before-final-empty-line', 'retry:1000\ndata:test1\n\nid:test\ndata:test2\n', ['test1']],
  ['field-data', 'data:\n\ndata\ndata\n\ndata:test\n\n\n', ['', '\n', 'test']],
  ['field-event', 'event:test\ndata:x\n\ndata:x\n\n\n', ['x', 'x']],
  ['field-event-empty', 'event: \ndata:data\n\n\n', ['data']],
  ['field-id', 'id: …\nretry: 200\ndata: hello\n\n', ['hello'], ['…']],
  [
    'field-id-3 a',
    'id: 1\ndata: 1\n\ndata: 2\n\nid: 2\ndata:3\n\ndata:4\n\n',
    ['1', '2', '3', '4'],
    ['1', '1', '2', '2'],
  ],
  ['field-id-3 b', 'id: 1\ndata: 1\n\nid:\ndata:2\n\ndata:3\n\n', ['1', '2', '3'], ['1', '', '']],
  ['field-id-3 c', 'id: 1\ndata: 1\n\nid\ndata:2\n\ndata:3\n\n', ['1', '2', '3'], ['1', '', '']],
  ...['\0\0', 'x\0', '\0x', 'x\0x', ' \0'].map((id): [string, string, string[]] => [
    `field-id-null ${JSON.stringify(id)}`,
    `id: ${id}\nretry: 200\ndata: hello\n\n`,
    ['hello'],
  ]),
  [
    'field-parsing',
    'data:\0\ndata:  2\rData:1\ndata\0:2\ndata:1\r\0data:4\nda-ta:3\rdata_5\ndata:3\rdata:\r\n data:32\ndata:4\n\n',
    ['\0\n 2\n1\n3\n\n4'],
  ],
  ['field-retry', 'retry:03000\ndata:x\n\n\n', ['x']],
  ['field-retry-bogus', 'retry:3000\nretry:1000x\ndata:x\n\n\n', ['x']],
  ['field-retry-empty', 'retry\ndata:test\n\n\n', ['test']],
  [
    'field-unknown',
    'data:test\n data\ndata\nfoobar:xxx\njustsometext\n:thisisacommentyay\ndata:test\n\n\n',
    ['test\n\ntest'],
  ],
  ['leading-space', 'data:\ttest\rdata: \ndata:test\n\n\n', ['\ttest\n\ntest']],
  ['newlines', 'data:test\r\ndata\ndata:test\r\n\r\n', ['test\n\ntest']],
  ['null-character', 'data:\0\n\n\n\n\n', ['\0']],
  ['utf-8', 'data:ok…\n\n\n', ['ok…']],
  ['accents with LF', accents('\n'), ['perché 👩‍💻\ngià', '終']],
  ['accents with CR', accents('\r'), ['perché 👩‍💻\ngià', '終']],
  ['accents with CRLF', accents('\r\n'), ['perché 👩‍💻\ngià', '終']],
];

describe('the format', () => {
  it.each(FORMATS)('%s, cut at every byte', async (name, body, data, ids = data.map(() => '')) => {
    const bytes = encode(body);
    const expected = data.map((text, index) => ({
      data: text,
      id: ids[index],
      name: name === 'field-event' && index === 0 ? 'test' : undefined,
    }));
    const cuts = Array.from(bytes, (_, at) => [bytes.slice(0, at), bytes.slice(at)]);
    for (const chunks of [...cuts, Array.from(bytes, (byte) => Uint8Array.of(byte))]) {
      const { events, attempts } = await read(reply(chunks));
      expect(events).toEqual(expected);
      expect(attempts[1].lastEventId === null).toBe(ids.at(-1) === '');
    }
  });

  it.each(['text/event-stream;', 'text/event-stream; charset=windows-1252'])(
    'reads %s as UTF-8',
    async (type) => {
      const { events } = await read(reply([encode('data:ok…\n\n')], { type }));
      expect(events).toMatchObject([{ data: 'ok…' }]);
    },
  );

  it.each(['x bogus', 'text/x-bogus', 'text/html'])('reads nothing from %s', async (type) => {
    expect(await read(reply([encode('data: data\n\n\n')], { type }))).toMatchObject({
      events: [],
      drops: ['wrong-server'],
    });
  });
});

describe('reconnecting', () => {
  it('sends the last id as UTF-8, and keeps it through connections that bring none', async () => {
    const { events, attempts } = await read(
      reply([encode('id: …\ndata: a\n\n')]),
      reply([]),
      reply([encode('data: b\n\n')]),
    );
    const utf8 = '\xE2\x80\xA6';
    expect(attempts.map(({ lastEventId }) => lastEventId)).toEqual([null, utf8, utf8, utf8]);
    expect(events[1]).toMatchObject({ data: 'b', id: '…' });
  });

  it.each(['retry:03000\n', 'retry:3000\nretry:1000x\n'])(
    'waits as long as %j says',
    async (fields) => {
      expect((await read(reply([encode(`${fields}data:x\n\n`)]))).waits).toEqual([3000]);
    },
  );

  it('backs off with jitter up to 30 s while the server keeps failing', async () => {
    const { waits, drops } = await read(...Array(12).fill(() => new Response('', { status: 503 })));
    expect(new Set(drops)).toEqual(new Set(['server-error']));
    expect(waits[0]).toBeLessThanOrEqual(500);
    for (const wait of waits.slice(6)) expect(wait >= 15_000 && wait <= 30_000).toBe(true);
    expect(new Set(waits.slice(6)).size).toBeGreaterThan(1);
  });

  it('honours Retry-After', async () => {
    const limited = () => new Response('', { status: 429, headers: { 'retry-after': '90' } });
    expect(await read(limited)).toMatchObject({ waits: [90_000], drops: ['rate-limited'] });
  });

  it.each([205, 210, 299, 302, 404, 410])('takes a %i for the wrong server', async (status) => {
    expect((await read(() => new Response(null, { status }))).drops).toEqual(['wrong-server']);
  });

  it('follows no redirect', async () => {
    expect((await read()).attempts[0].init).toMatchObject({
      redirect: 'manual',
      credentials: 'omit',
    });
  });

  it('gives up on a stream that goes mute, and resumes from its cursor', async () => {
    const { drops, attempts } = await read(
      reply([encode('id: 7\ndata: a\n\n')], { stayOpen: true }),
    );
    expect(drops).toEqual(['timeout']);
    expect(attempts[1].lastEventId).toBe('7');
  });

  it('passes over an event that is too long, and reads on', async () => {
    const megabyte = encode('x'.repeat(2 ** 20));
    const line = [encode('data: '), ...Array(MAX_CHARACTERS / 2 ** 20 + 1).fill(megabyte)];
    const { events } = await read(
      reply([...line, encode('data: x'), encode('\n\ndata: next\n\n')]),
    );
    expect(events.map(({ data }) => data)).toEqual(['', 'next']);
  });

  it('drops a line that never ends', async () => {
    const megabyte = encode('x'.repeat(2 ** 20));
    const line = [encode('data: '), ...Array(MAX_CHARACTERS / 2 ** 20 + 1).fill(megabyte)];
    expect(await read(reply(line, { stayOpen: true }))).toMatchObject({
      events: [],
      drops: ['timeout'],
    });
  });
});
