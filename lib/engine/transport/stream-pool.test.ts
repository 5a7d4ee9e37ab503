import { expect, test } from 'vitest';
import { StreamPool } from './stream-pool';

function pool() {
  const streams = new StreamPool();
  const open = new Set<string>();
  const claim = (key: string, priority = 1, origin = 'one') => ({
    ...{ key, priority, origin },
    start(signal: AbortSignal) {
      open.add(key);
      signal.addEventListener('abort', () => open.delete(key));
    },
  });
  return { streams, claim, open: () => [...open].sort().join('') };
}

test('gives an origin four streams over all connections, and passes a freed one on', () => {
  const { streams, claim, open } = pool();
  const [first, second] = [{}, {}];
  streams.assign(
    first,
    [...'abc'].map((key) => claim(key)),
  );
  streams.assign(second, [claim('d'), claim('e'), claim('z', 1, 'two')]);
  expect(open()).toBe('abcdz');
  streams.assign(first, []);
  expect(open()).toBe('dez');
});

test('takes a running stream’s slot only for a more urgent one', () => {
  const { streams, claim, open } = pool();
  const running = [...'abcd'].map((key) => claim(key));
  streams.assign(pool, running);
  streams.assign(pool, [claim('e'), ...running]);
  expect(open()).toBe('abcd');
  streams.assign(pool, [claim('e', 0), ...running]);
  expect(open()).toBe('abce');
});
