import { expect, it } from 'vitest';
import { StreamSlots } from './slots';

function setUp() {
  const controller = new AbortController();
  const open = new Set<string>();
  const started: string[] = [];
  const slots = new StreamSlots((key, signal) => {
    open.add(key);
    started.push(key);
    signal.addEventListener('abort', () => open.delete(key));
  }, controller.signal);
  return { slots, open, started, controller };
}

it('gives four slots to the most wanted, and leaves streams of equal rank alone', () => {
  const { slots, open, started } = setUp();
  slots.assign([[], ['a', 'b', 'c', 'd', 'e']]);
  slots.assign([['z'], ['e', 'a', 'b', 'c', 'd', 'z']]);
  expect([...open].sort()).toEqual(['a', 'b', 'c', 'z']);
  expect(started).toEqual(['a', 'b', 'c', 'd', 'z']);
});

it('closes everything when watching stops, and opens nothing after', () => {
  const { slots, open, controller } = setUp();
  slots.assign([['a']]);
  controller.abort();
  slots.assign([['b']]);
  expect(open.size).toBe(0);
});
