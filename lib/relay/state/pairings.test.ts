import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { browserIdOf, hashOf, proofOf, renewalProofs } from '@/lib/protocol/relay';
import { CODE_MINUTES, Pairings } from './pairings';

const CHROME = { name: 'Chrome' };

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
  const token = pairings.redeem(code, CHROME)?.token ?? '';
  expect(token).toMatch(/^\w{8}\.[\da-f]{64}$/);
  expect(pairings.list()).toMatchObject([{ id: pairings.authenticate(token), name: 'Chrome' }]);
  expect(pairings.redeem(code, CHROME)).toBeUndefined();
});

test.each<[string, () => unknown]>([
  ['it has expired', () => vi.advanceTimersByTime(CODE_MINUTES * 60_000 + 1)],
  ['a newer one was made', () => pairings.createCode()],
  ['five wrong ones were tried', () => [...'12345'].map((code) => pairings.redeem(code, CHROME))],
])('a code is refused once %s', (_, spoil) => {
  const code = pairings.createCode();
  spoil();
  expect(pairings.redeem(code, CHROME)).toBeUndefined();
  expect(pairings.list()).toEqual([]);
});

test('a browser id cannot name another file', () => {
  const code = pairings.createCode();
  expect(pairings.revoke('../pairing-code')).toBe(false);
  expect(pairings.redeem(code, CHROME)).toBeDefined();
});

function pair(browser: object = {}, ...tokens: string[]) {
  const code = pairings.createCode();
  const previous = tokens.map((token) => renewalProofs(hashOf(token), code).browser);
  const { token = '', renewed } = pairings.redeem(code, { ...CHROME, previous, ...browser }) ?? {};
  return { token, renewed, code, id: browserIdOf(token) };
}

test('pairing again ends that browser’s token alone, and keeps its place in the order', () => {
  const first = pair();
  vi.setSystemTime(Date.now() - 3_600_000);
  const other = pair();
  const again = pair({}, first.token, 'a token of another relay');

  expect(again.renewed).toEqual([renewalProofs(hashOf(first.token), again.code).relay]);
  expect(pairings.authenticate(first.token)).toBeUndefined();
  expect(pairings.list().map(({ id }) => id)).toEqual([again.id, other.id]);
});

test('the proof names a forwarded port only while the relay stays on its own', () => {
  const { id, token } = pair({ ports: { dialled: 9_000, own: 17_420 } });
  expect(pairings.prove(id, 'n', 17_420)).toBe(proofOf(hashOf(token), 'n', 9_000));
  expect(pairings.prove(id, 'n', 17_421)).toBe(proofOf(hashOf(token), 'n', 17_421));
});
