import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { idleTimer } from './timing';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test.each([
  ['later', 5_000],
  ['sooner', 100],
])('an idle timer that is restarted to end %s ends just then', (_when, ms) => {
  const { signal, restart } = idleTimer(1_000);
  vi.advanceTimersByTime(500);
  restart(ms);
  vi.advanceTimersByTime(ms - 1);
  expect(signal.aborted).toBe(false);
  vi.advanceTimersByTime(1);
  expect(signal.reason).toMatchObject({ name: 'TimeoutError' });
});
