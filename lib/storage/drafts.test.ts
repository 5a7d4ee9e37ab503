import { beforeEach, expect, test, vi } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import type { Draft } from '@/lib/model/draft';
import type { Decision } from '@/lib/model/inbox';
import type { Answer } from '@/lib/model/request';
import {
  eraseAbandonedDrafts,
  readDraft,
  readUnsent,
  saveDraft,
  settleDrafts,
  settleMessages,
} from './drafts';

beforeEach(() => {
  fakeBrowser.reset();
  vi.useRealTimers();
  vi.stubGlobal('navigator', { locks: { request: (_: string, work: () => unknown) => work() } });
});

async function settle(key: string, draft: Draft, answer?: Omit<Answer, 'choiceId'>) {
  await saveDraft(key, draft);
  const decision = { key, session: 'Release' } as Decision;
  await settleDrafts([{ decision, answer: answer && { choiceId: 'any', ...answer } }]);
}

const words = { replies: { name: { picked: [], ownWords: 'Aurora ' } } };
const form = { entries: { price: '42.50', hidden: 'left over', size: ['large'], rush: true } };

test.each([
  ['settled elsewhere', words, undefined, ['Aurora ']],
  ['skipped', words, {}, ['Aurora ']],
  ['answered with an option', words, { replies: [{ picked: ['A'], ownWords: '' }] }, ['Aurora ']],
  ['answered with the words', words, { replies: [{ picked: [], ownWords: 'Aurora' }] }, []],
  ['a declined form', form, {}, ['42.50\nleft over']],
  ['a form with a field not sent', form, { values: { price: 42.5 } }, ['left over']],
  ['a note of another choice', { notes: { a: 'sent', b: 'kept' } }, { note: 'sent' }, ['kept']],
  ['a result', { result: 'ok\n' }, { result: { text: 'ok\n', isError: false } }, []],
])('only text that the server did not take is kept: %s', async (_, draft, answer, kept) => {
  await settle('key', draft, answer);
  expect((await readUnsent()).map(({ text }) => text)).toEqual(kept);
  expect(await readDraft('key')).toBeUndefined();
});

test('unsent text adds up, and is erased after 90 days', async () => {
  await settle('old', words);
  vi.setSystemTime(Date.now() + 91 * 86_400_000);
  await settle('new', words);
  expect(await readUnsent()).toMatchObject([{ key: 'old' }, { key: 'new', session: 'Release' }]);
  await eraseAbandonedDrafts();
  expect(await readUnsent()).toMatchObject([{ key: 'new' }]);
});

test.each([
  ['delivered', [{ delivered: 'Go on' }, { session: 'Release' }], undefined, []],
  ['not delivered', [{ session: 'Release' }], undefined, ['Go on\n']],
  ['delivered after it was handed back', [{ session: 'R' }, { delivered: 'Go on' }], undefined, []],
  ['typed after another was sent', [{ delivered: 'Go' }], { text: 'Go on\n' }, []],
])('a message that was %s is kept only if it is owed', async (_, outcomes, draft, unsent) => {
  await saveDraft('key', { text: 'Go on\n' });
  await settleMessages(outcomes.map((outcome) => ({ key: 'key', ...outcome })));
  expect(await readDraft('key')).toEqual(draft);
  expect((await readUnsent()).map(({ text }) => text)).toEqual(unsent);
});

test('a message that was lost from a queue is kept until its session is sent the same words', async () => {
  await settleMessages([{ key: 'c/s#queued:m', session: 'Release', text: 'Go on' }]);
  await settleMessages([{ key: 'c/s2', delivered: 'Go on' }]);
  expect(await readUnsent()).toMatchObject([{ session: 'Release', text: 'Go on' }]);
  await settleMessages([{ key: 'c/s', delivered: 'Go on' }]);
  expect(await readUnsent()).toEqual([]);
});
