import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { type Polling, poll } from './poller';
import { ServerError } from './server-error';

beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

function start(check: () => Promise<void>, overrides: Partial<Polling> = {}) {
  const starts: number[] = [];
  const poller = poll({
    check() {
      starts.push(Date.now());
      return check();
    },
    intervalMs: () => 500,
    isDormant: () => false,
    maxBackoffMs: 4000,
    onError() {},
    signal: new AbortController().signal,
    ...overrides,
  });
  return { poller, starts };
}

const slowly = () => new Promise<void>((resolve) => setTimeout(resolve, 100));

it('keeps its pace from start to start', async () => {
  const { starts } = start(slowly);
  await vi.advanceTimersByTimeAsync(1200);
  expect(starts).toEqual([0, 500, 1000]);
});

it('checks only on request while dormant, and never twice at once', async () => {
  const { poller, starts } = start(slowly, { isDormant: () => true });
  await vi.advanceTimersByTimeAsync(50);
  poller.refresh();
  await vi.advanceTimersByTimeAsync(29_950);
  poller.refresh();
  expect(starts).toEqual([0, 30_000]);
});

it('follows a check that is under way with another, on a recheck', async () => {
  const { poller, starts } = start(slowly, { isDormant: () => true });
  await vi.advanceTimersByTimeAsync(50);
  poller.recheck();
  await vi.advanceTimersByTimeAsync(5000);
  expect(starts).toHaveLength(2);
});

it('stays away for as long as the server asks, whoever asks for a check', async () => {
  const { poller, starts } = start(() =>
    Promise.reject(new ServerError('rate-limited', '', 429, 60_000)),
  );
  await vi.advanceTimersByTimeAsync(30_000);
  poller.recheck();
  await vi.advanceTimersByTimeAsync(31_000);
  expect(starts).toEqual([0, 60_000]);
});
