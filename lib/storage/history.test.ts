import fc from 'fast-check';
import { beforeEach, expect, test, vi } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import type { SettledRequest } from '@/lib/model/inbox';
import {
  clearHistory,
  DETAILS_BUDGET_BYTES,
  HISTORY_LIMIT,
  readHistory,
  recordHistory,
} from './history';
import { detailsOf, jsonBytes, MAX_DETAILS_BYTES } from './history-details';

const { local } = fakeBrowser.storage;
const code = (text: string) => ({ type: 'code', label: 'Command', text });

function settled(key: string, request: object = {}, answer?: object) {
  return {
    decision: { key, settledAt: 0 },
    answer: answer && { choiceId: 'yes', ...answer },
    waiting: {
      source: { project: 'billing' },
      request: {
        kind: 'approval',
        title: 'Run a command',
        details: [],
        warnings: [],
        choices: [{ id: 'yes', label: 'Go on', role: 'accept' }],
        ...request,
      },
    },
  } as unknown as Required<SettledRequest>;
}

beforeEach(() => {
  fakeBrowser.reset();
  vi.stubGlobal('navigator', {
    locks: { request: (_name: string, work: () => unknown) => work() },
  });
});

test('rows are in the order in which they were settled, whenever they were recorded', async () => {
  for (const settledAt of [2_000, 1_000, 3_000]) {
    const { decision } = settled(`at ${settledAt}`);
    await recordHistory([{ decision: { ...decision, settledAt } }]);
  }
  const { decisions } = await readHistory();
  expect(decisions.map(({ key }) => key)).toEqual(['at 3000', 'at 2000', 'at 1000']);
});

test('the newest rows are kept, and a newer format is left alone', async () => {
  const all = Array.from({ length: HISTORY_LIMIT + 1 }, (_, index) => settled(`k${index}`));
  await recordHistory(all.slice(0, 1));
  await recordHistory(all.slice(1));
  expect((await readHistory()).decisions.map(({ key }) => key)).toEqual(
    all
      .slice(1)
      .map(({ decision }) => decision.key)
      .reverse(),
  );
  expect(Object.keys(await local.get(null))).toHaveLength(HISTORY_LIMIT + 1);
  await clearHistory();
  expect(await local.get(null)).toEqual({});

  await local.set({ history: { version: 2, decisions: [] } });
  await recordHistory(all);
  expect(await local.get(null)).toEqual({ history: { version: 2, decisions: [] } });
});

test('chosen options are kept, and nothing that was typed', async () => {
  const questions = [{ text: 'Which?', options: [{ label: 'A' }, { label: 'B' }] }];
  const fields = [{ key: 'pin', label: 'PIN', default: 'TYPED' }];
  await recordHistory([
    settled('a', {}, { note: 'TYPED' }),
    settled('r', { kind: 'tool-result' }, { result: { text: 'TYPED' } }),
    settled('f', { kind: 'form', message: 'Sign in', fields }, { values: { pin: 'TYPED' } }),
    settled(
      'q',
      { kind: 'question', questions },
      { replies: [{ picked: ['B'], ownWords: 'TYPED' }] },
    ),
  ]);
  expect(JSON.stringify(await local.get(null))).not.toContain('TYPED');
  expect((await readHistory()).decisions[0]).toMatchObject({
    project: 'billing',
    details: {
      choice: { label: 'Go on' },
      questions: [{ options: [{ picked: false }, { label: 'B', picked: true }], typed: true }],
    },
  });
});

test('past the budget old rows lose their details, and an append writes only its own', async () => {
  const large = { details: [code('語'.repeat(20_000))] };
  for (let index = 0; index < 70; index++) await recordHistory([settled(`k${index}`, large)]);
  const { decisions } = await readHistory();
  expect(decisions).toHaveLength(70);
  expect(decisions[0]?.details?.parts).toEqual(large.details);
  expect(decisions[69]).toEqual({ key: 'k0', settledAt: 0, project: 'billing' });
  expect(jsonBytes(await local.get(null))).toBeLessThan(DETAILS_BUDGET_BYTES + 20_000);

  const set = vi.spyOn(local, 'set');
  await recordHistory([settled('small')]);
  expect(jsonBytes(set.mock.calls)).toBeLessThan(20_000);
});

test('an edit of a large file keeps its changed lines, and where it moves', () => {
  const before = Array.from({ length: 50_000 }, (_, line) => `line ${line}\n`).join('');
  const after = before.replace('line 40000\n', 'changed\n');
  const change = { type: 'change', path: 'a.txt', movedTo: 'b.txt', before, after };
  const details = detailsOf(settled('k', { details: [change] }).waiting, undefined);
  expect(details?.shortened).toBeUndefined();
  expect(details?.parts).toMatchObject([
    {
      path: 'a.txt',
      movedTo: 'b.txt',
      patch: expect.stringMatching(/^@@.*-line 40000\n\+changed/s),
    },
  ]);
});

test('details fit their limit, and are either exact or marked as shortened', () => {
  const text = fc
    .tuple(fc.string({ unit: 'binary', minLength: 1, maxLength: 3 }), fc.nat(40_000))
    .map(([unit, times]) => unit.repeat(times));
  fc.assert(
    fc.property(fc.array(text, { maxLength: 8 }), (texts) => {
      const parts = texts.map(code);
      const details = detailsOf(settled('k', { details: parts }).waiting, undefined);
      expect(jsonBytes(details)).toBeLessThanOrEqual(MAX_DETAILS_BYTES);
      const isExact = JSON.stringify(details?.parts) === JSON.stringify(parts);
      expect(details?.shortened ?? false).toBe(!isExact);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a request’s row replaces an earlier one only if that left its outcome unknown', async () => {
  for (const [settledAt, decision] of ['Denied', 'Outcome unknown', 'Allowed'].entries())
    await recordHistory([{ decision: { ...settled('key').decision, decision, settledAt } }]);
  const { decisions } = await readHistory();
  expect(decisions.map(({ decision }) => decision)).toEqual(['Allowed', 'Denied']);
});

test('a change to a file that holds secrets keeps where it moves, and none of its lines', () => {
  const change = { type: 'change', path: 'a.txt', movedTo: '.env', before: 'A=1', after: 'A=2' };
  const details = detailsOf(settled('k', { details: [change] }).waiting, undefined);
  expect(details?.parts).toMatchObject([{ path: 'a.txt', movedTo: '.env' }]);
  expect(JSON.stringify(details)).not.toContain('A=');
});
