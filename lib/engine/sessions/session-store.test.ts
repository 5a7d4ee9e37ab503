import { expect, test } from 'vitest';
import { LogicalClock } from '../logical-clock';
import { TurnMarks } from '../turns/turn-marks';
import { SessionStore } from './session-store';
import { ownState } from './tracked-session';

test('a turn that one read found is ended only by a read that began after it', () => {
  const clock = new LogicalClock();
  const store = new SessionStore(
    clock,
    new TurnMarks(),
    () => [],
    () => {},
  );
  const found = (state: 'running' | 'finished', readAt: number) => {
    store.apply({ sessions: [{ id: 's', state }] }, readAt);
    return ownState(store.track('s'));
  };
  const [first, overlapping] = [clock.tick(), clock.tick()];
  expect(found('running', first)).toBe('running');
  expect(found('finished', overlapping)).toBe('running');
  expect(found('finished', clock.tick())).toBe('finished');
});
