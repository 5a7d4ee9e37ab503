import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { CODE_MINUTES, Pairings } from './pairings';

let folder: string;
let pairings: Pairings;

beforeEach(() => {
  vi.useFakeTimers();
  folder = mkdtempSync(join(tmpdir(), 'pairings-'));
  pairings = new Pairings(folder);
});
afterEach(() => {
  vi.useRealTimers();
  rmSync(folder, { recursive: true });
});

test('a code pairs one browser, with a token of 256 bits', () => {
  const code = pairings.createCode();
  const token = pairings.redeem(code, 'Chrome') ?? '';
  expect(token).toMatch(/^\w{8}\.[\da-f]{64}$/);
  expect(pairings.list()).toMatchObject([{ id: pairings.authenticate(token), name: 'Chrome' }]);
  expect(pairings.redeem(code, 'Chrome')).toBeUndefined();
});

test.each<[string, () => unknown]>([
  ['it has expired', () => vi.advanceTimersByTime(CODE_MINUTES * 60_000 + 1)],
  ['a newer one was made', () => pairings.createCode()],
  ['five wrong ones were tried', () => [...'12345'].map((code) => pairings.redeem(code, 'Other'))],
])('a code is refused once %s', (_, spoil) => {
  const code = pairings.createCode();
  spoil();
  expect(pairings.redeem(code, 'Chrome')).toBeUndefined();
  expect(pairings.list()).toEqual([]);
});

test('a browser id cannot name another file', () => {
  const code = pairings.createCode();
  expect(pairings.revoke('../pairing-code')).toBe(false);
  expect(pairings.redeem(code, 'Chrome')).toBeDefined();
});
