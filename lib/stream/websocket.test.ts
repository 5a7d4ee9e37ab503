import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ServerError } from './server-error';
import { subscribeWebSocket } from './websocket';

let sockets: FakeSocket[];

class FakeSocket {
  onopen = () => {};
  onclose = () => {};
  onmessage = (_: { data: unknown }) => {};
  close = vi.fn();

  constructor() {
    sockets.push(this);
  }
}

beforeEach(() => {
  sockets = [];
  vi.useFakeTimers();
  vi.stubGlobal('WebSocket', FakeSocket);
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

async function subscribe(protocols = async () => ['v1']) {
  const controller = new AbortController();
  const listener = {
    signal: controller.signal,
    afterSeq: () => 0,
    onOpen: vi.fn(),
    onFrame: vi.fn(),
    onDrop: vi.fn(),
  };
  const done = subscribeWebSocket(
    { url: 'ws://127.0.0.1:1/', protocols, idleTimeoutMs: 50_000 },
    listener,
  );
  await vi.advanceTimersByTimeAsync(0);
  return { ...listener, done, stop: () => controller.abort() };
}

test('messages keep a socket open, and silence replaces it', async () => {
  const { onFrame, onDrop, stop, done } = await subscribe();
  sockets[0].onopen();
  for (const data of ['one', new Blob(), 'two']) {
    await vi.advanceTimersByTimeAsync(40_000);
    sockets[0].onmessage({ data });
  }
  expect(onFrame.mock.calls).toEqual([[{ data: 'one' }], [{ data: 'two' }]]);
  expect(onDrop).not.toHaveBeenCalled();

  await vi.advanceTimersByTimeAsync(51_000);
  expect(onDrop).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ cause: 'timeout' }));
  stop();
  await done;
  expect(sockets.map(({ close }) => close.mock.calls.length)).toEqual([1, 1]);
});

test('no socket opens while its protocols are refused', async () => {
  const refusal = new ServerError('wrong-server', 'No proof');
  const { onDrop, stop } = await subscribe(() => Promise.reject(refusal));
  await vi.advanceTimersByTimeAsync(60_000);
  stop();
  expect(onDrop).toHaveBeenLastCalledWith(refusal);
  expect(sockets).toEqual([]);
});
