import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { freePort, type RealOpenCode, startOpenCode } from '@/e2e/servers/opencode/real';
import { bash, question, script, task, write } from '@/e2e/servers/opencode/scripted-model';
import type { Connection } from '@/lib/model/connection';
import { v1 } from '..';
import { choiceOf, DONE, Observer, PATIENCE, said } from '../testing/observer';

let server: RealOpenCode;
let live: Observer;

const observe = () => new Observer(server).online();
const exists = (name: string) => existsSync(join(server.project, name));
const listed = async () => (await server.call<{ id: string }[]>('/permission')).map(({ id }) => id);
const childOf = async (id: string) => {
  const find = () =>
    live.inbox.sessions().find(({ session }) => session.parentId === id)?.session.id;
  await expect.poll(find, PATIENCE).toBeDefined();
  return find() ?? '';
};

beforeAll(async () => {
  // With the very settings that the connection form gives people to copy.
  const settings = v1.manifest.notes.find(({ copy }) => copy?.includes('"permission"'))?.copy;
  server = await startOpenCode(JSON.parse(settings ?? '').permission);
}, 180_000);
afterAll(() => server?.close());
beforeEach(async () => {
  live = await observe();
}, 60_000);

test('the connection test names what is wrong', async () => {
  const check = (url: string, secret: string) =>
    v1.test({
      connection: { url, options: { username: '' } } as unknown as Connection,
      secret,
      fetch,
    });
  await check(server.url, server.password);
  await expect(check(server.url, 'wrong')).rejects.toMatchObject({ cause: 'wrong-secret' });
  await expect(check(server.url, '')).rejects.toThrow('wants a password');
  await expect(check(`http://127.0.0.1:${await freePort()}`, '')).rejects.toThrow('--port');
});

test('an edit shows its diff, and changes the file only once allowed', async () => {
  const id = await server.start('Notes', script(write('notes.txt', 'hello\n')));
  const card = await live.card(id);
  expect(card.details).toEqual([
    { type: 'patch', path: 'notes.txt', patch: expect.stringContaining('+hello') },
  ]);
  await live.reaches(id, {
    title: 'Notes',
    state: 'waiting',
    project: 'café shop',
    branch: 'trunk',
  });
  await expect
    .poll(() => choiceOf(live.cards[0], 'Always allow')?.consequence, PATIENCE)
    .toContain('every change to every file');
  expect(exists('notes.txt')).toBe(false);
  await live.answer(id, 'Allow once');
  await live.reaches(id, { state: 'finished' });
  expect(exists('notes.txt')).toBe(true);
  await live.records(card, 'Allowed');
});

test('a late worker finds and answers a request in a sub-folder', async () => {
  const folder = join(server.project, 'a&b');
  mkdirSync(folder);
  const path = `/session?directory=${encodeURIComponent(folder)}`;
  const { id } = await server.call<{ id: string }>(path, { title: 'Below' });
  await server.prompt(id, script(bash('touch below')));
  const card = await live.card(id);
  expect(await listed()).not.toContain(card.id);
  const late = await observe();
  await late.reaches(id, { activity: 'in bash: touch below' });
  await late.answer(id, 'Allow once');
  await live.reaches(id, { state: 'finished' });
  expect(exists('a&b/below')).toBe(true);
  await live.records(card, 'Allowed');
});

test('an aborted edit is never offered, nor released by "always"', async () => {
  const id = await server.start('Abort', script(write('aborted.txt', 'no')));
  const stale = await live.card(id);
  const asleep = await observe();
  await asleep.saves(stale);
  asleep.kill();
  await server.call(`/session/${id}/abort`, {});
  await live.reaches(id, { state: 'stopped' });
  expect(await listed()).toContain(stale.id);
  const afterAbort = await observe();

  await server.prompt(id, script(write('wanted.txt', 'yes')));
  const wanted = await live.card(id);
  const afterPrompt = await observe();
  for (const observer of [live, afterAbort, afterPrompt]) {
    const card = await observer.card(id);
    expect([card.id, choiceOf(card, 'Always allow')]).toEqual([wanted.id, undefined]);
  }
  expect([...afterAbort.badges, ...afterPrompt.badges].map(({ text }) => text)).not.toContain('2');
  // A worker that slept through the abort still has the card.
  await asleep.boot();
  expect(await asleep.pick('Allow once', {}, stale.id)).toMatchObject({ status: 'gone' });
  await live.answer(id, 'Allow once');
  await live.reaches(id, { state: 'finished' });
  expect([exists('aborted.txt'), exists('wanted.txt')]).toEqual([false, true]);
});

test('a list that fails while a glob waits is not taken for an empty one', async () => {
  const id = await server.start('Glob', script({ tool: 'glob', input: { pattern: '*.md' } }));
  await live.saves(await live.card(id));
  await expect(listed()).rejects.toThrow('400');
  const blind = await new Observer(server).boot();
  await expect
    .poll(() => blind.status, PATIENCE)
    .toMatchObject({ state: 'offline', problem: { message: expect.stringContaining('“Glob”') } });
  await live.boot();
  await live.answer(id, 'Deny');
  await expect.poll(() => blind.status, PATIENCE).toEqual({ state: 'online' });
});

test('a denial names the requests that it denies too', async () => {
  const id = await server.start('Two', script(bash('touch one'), bash('touch two')));
  const [first, second] = await live.cardsOf(id, 2);
  expect(choiceOf(first, 'Deny')).toMatchObject({
    alsoSettles: [second.id],
    consequence: expect.stringMatching(
      /Also denies 1 other request: “Run a command: touch (one|two)”/,
    ),
  });
  expect(await live.pick('Deny', { alsoSettles: [] }, first.id)).toMatchObject({
    status: 'failed',
  });
  expect(await listed()).toContain(first.id);
  expect(await live.pick('Deny', {}, first.id)).toEqual(DONE);
  await live.reaches(id, { state: 'finished' });
  expect(await listed()).not.toContain(second.id);
  expect([exists('one'), exists('two')]).toEqual([false, false]);
  await live.records(second, 'Denied');
});

test('"always" reaches as far as it says', async () => {
  const id = await server.start('Always', script(...['mkdir a', 'mkdir b', 'touch c'].map(bash)));
  const cards = await live.cardsOf(id, 3);
  const [a, b] = cards.filter((card) => JSON.stringify(card.details).includes('mkdir'));
  expect(choiceOf(a, 'Always allow')).toMatchObject({
    alsoSettles: [b.id],
    consequence: expect.stringContaining(
      `“mkdir *” without asking, in every session in ${server.project}`,
    ),
  });
  expect(await live.pick('Always allow', {}, a.id)).toEqual(DONE);
  await live.answer(id, 'Allow once');
  await server.start('Covered', script(bash('mkdir d')));
  await expect.poll(() => ['a', 'b', 'c', 'd'].filter(exists), PATIENCE).toHaveLength(4);
});

test("a sub-agent's request is answered on its own session, and hears the note", async () => {
  const parentId = await server.start('Parent', script(task(bash('touch child'))));
  const id = await childOf(parentId);
  await live.reaches(parentId, { state: 'waiting' });
  await live.answer(id, 'Deny', { note: 'Not there' });
  await live.reaches(id, { state: 'finished', ...said('Not there') });
  await live.reaches(parentId, { state: 'finished' });
  expect(exists('child')).toBe(false);
});

test('questions are shown and answered as they were written, or skipped', async () => {
  const [text, labels] = ['Run these?\nrm -r build\nmake docs', [' a,  b\n', ' a,  b\n', '']];
  const ask = script(question(text, ...labels));
  const id = await server.start('Question', ask);
  expect(await (await observe()).card(id)).toMatchObject({
    questions: [{ text, options: labels.map((label) => ({ label })) }],
  });
  await live.answer(id, 'Send answer', {
    replies: [{ picked: [labels[1]], ownWords: 'with WAL' }],
  });
  await live.reaches(id, { state: 'finished', ...said(' a,  b\n, with WAL') });
  await server.prompt(id, ask);
  const skipped = await live.card(id);
  await live.answer(id, 'Skip');
  await live.reaches(id, { state: 'finished' });
  await live.records(skipped, 'Skipped');
});

test("the second API's requests are heard, listed and answered", async () => {
  const id = await server.startV2(script(bash('touch second')));
  const card = await live.card(id);
  expect(card.details).toMatchObject([
    { label: 'Command', text: 'touch second' },
    { label: 'Reason' },
  ]);
  expect(await listed()).not.toContain(card.id);
  await (await observe()).answer(id, 'Allow once');
  await live.reaches(id, { state: 'finished' });
  expect(exists('second')).toBe(true);
  await live.records(card, 'Allowed');
});

test("the second API's questions are answered too", async () => {
  const id = await server.startV2(script(question('Which store?', 'SQLite', 'Files')));
  await live.card(id);
  await (await observe()).answer(id, 'Send answer', {
    replies: [{ picked: ['Files'], ownWords: '' }],
  });
  await live.reaches(id, { state: 'finished', ...said('Files') });
});

test("stopping a parent withdraws its sub-agent's request", async () => {
  const id = await server.start('Parent', script(task(write('orphan.txt', 'no'))));
  const card = await live.card(await childOf(id));
  expect(await live.command(id, 'stop')).toMatchObject(DONE);
  await live.reaches(card.sessionId, { state: 'stopped' });
  expect([live.cards, exists('orphan.txt')]).toEqual([[], false]);
});

test.each(['first', 'second'])('stop and message work in the %s API', async (api) => {
  const text = script(write(`${api}.txt`, 'no'));
  const id = await (api === 'first' ? server.start('Commands', text) : server.startV2(text));
  const card = await live.card(id);
  expect(await live.command(id, 'stop')).toMatchObject(DONE);
  await live.reaches(id, { state: 'stopped' });
  const late = await observe();
  expect(await late.command(id, 'message', { text: 'Go on' })).toMatchObject(DONE);
  await live.reaches(id, { state: 'finished', ...said('Go on') });
  expect([late.badges.some(({ text }) => text === '1'), exists(`${api}.txt`)]).toEqual([
    false,
    false,
  ]);
  await live.records(card, 'Withdrawn');
});

test("a deleted session's request is dropped, though it stays listed", async () => {
  const id = await server.start('Deleted', script(write('deleted.txt', 'no')));
  const card = await live.card(id);
  await server.remove(id);
  await live.cardsOf(id, 0);
  expect(await listed()).toContain(card.id);
  const late = await observe();
  expect([late.cards, late.session(id), live.session(id)]).toEqual([[], undefined, undefined]);
});

test('a restart drops what waited, and "always" with it', async () => {
  const id = await server.start('Restart', script(bash('touch lost')));
  const lost = await live.card(id);
  await server.restart();
  live.inbox.refresh();
  await live.reaches(id, { state: 'interrupted' });
  await server.prompt(id, script(bash('mkdir e')));
  expect((await live.card(id)).details).toMatchObject([{ text: 'mkdir e' }, {}]);
  await live.records(lost, 'Withdrawn');
});
