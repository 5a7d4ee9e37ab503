import { expect, test, vi } from 'vitest';
import { announceOnce } from './announced';

test('news is announced once, and again only if announcing it failed', async () => {
  const announce = vi.fn(async () => {});
  await expect(announceOnce('a', () => Promise.reject(new Error('No')))).rejects.toThrow();
  for (const id of ['a', 'b', 'a', 'b']) await announceOnce(id, announce);
  expect(announce).toHaveBeenCalledTimes(2);
});
