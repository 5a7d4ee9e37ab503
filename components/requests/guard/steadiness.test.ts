import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { LETTER_WAIT_MS, SETTLE_MS, Steadiness } from './steadiness';

const event = fc.record({ isLetter: fc.boolean(), pauseAfter: fc.integer({ min: 0, max: 900 }) });

test('a letter counts if, and only if, nothing happens just before it or just after', () => {
  vi.useFakeTimers();
  fc.assert(
    fc.property(fc.array(event), (events) => {
      const steadiness = new Steadiness();
      steadiness.disturb();
      let quietIn = SETTLE_MS;
      for (const { isLetter, pauseAfter } of events) {
        const press = vi.fn();
        if (isLetter) steadiness.hold(press);
        else steadiness.disturb();
        const isHeld = isLetter && quietIn <= 0;
        vi.advanceTimersByTime(pauseAfter);
        quietIn = (isHeld ? LETTER_WAIT_MS : SETTLE_MS) - pauseAfter;
        expect(press).toHaveBeenCalledTimes(isHeld && quietIn <= 0 ? 1 : 0);
        expect(steadiness.unsteady.value).toBe(quietIn > 0);
        // A letter that was still waiting must not count later either.
        press.mockImplementation(() => expect.unreachable());
      }
      steadiness.stop();
    }),
    { seed: 1, numRuns: 300 },
  );
});
