import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { freePort, type RealOpenCode, startOpenCode } from '@/e2e/servers/opencode/real';
import { bash, question, script, task, write } from '@/e2e/servers/opencode/scripted-model';
import type { Host } from '@/lib/model/backend';
import { fakeHost } from '../../testing/fake-host';
import { opencode } from '.';
import { choiceOf, Observer, PATIENCE } from './testing/observer';

const DONE = { status: 'done' };
let server: RealOpenCode;
let live: Observer;
const observers: Observer[] = [];

function observe(overrides: Partial<Host> & { url?: string } = {}) {
  observers.push(new Observer({ url: server.url, secret: server.password, fetch, ...overrides }));
  return observers[observers.length - 1];
}
const exists = (name: string) => existsSync(join(server.project, name));
const listed = async () => (await server.call<{ id: string }[]>('/permission')).map(({ id }) => id);
const said = (text: string) => ({ lastMessage: expect.stringContaining(text) });

beforeAll(async () => {
  // With the very settings that the connection form gives people to copy.
  const settings = opencode.manifest.notes.find(({ copy }) => copy?.includes('permission'))?.copy;
  server = await startOpenCode(JSON.parse(settings ?? '').permission);
}, 180_000);
afterAll(() => server?.close());
beforeEach(async () => {
  live = await observe().online();
}, 60_000);
afterEach(() => {
  const frames = observers.flatMap(({ fake }) => fake.logged).filter((e) => e.origin === 'live');
  for (const { fake } of observers.splice(0)) fake.stop();
  expect(frames).not.toEqual([]);
  expect(frames.filter((frame) => opencode.decoder.decode(frame).flaw)).toEqual([]);
});

test('the connection test names what is wrong', async () => {
  const check = (url: string, secret: string) =>
    opencode.test(fakeHost(opencode, { url, secret, fetch }).host);
  expect(await check(server.url, server.password)).toBeUndefined();
  expect(await check(server.url, 'wrong')).toMatchObject({ cause: 'wrong-secret' });
  expect((await check(server.url, ''))?.message).toContain('wants a password');
  expect(await check(`http://127.0.0.1:${await freePort()}`, '')).toEqual({
    cause: 'unreachable',
    message: expect.stringContaining('--port'),
  });
});

test('an edit shows its diff, and changes the file only once allowed', async () => {
  const id = await server.start('Notes', script(write('notes.txt', 'hello\n')));
  const card = await live.card(id);
  expect(card.details).toEqual([
    { type: 'patch', path: 'notes.txt', patch: expect.stringContaining('+hello') },
  ]);
  expect(choiceOf(card, 'always')?.consequence).toContain('every change to every file');
  await live.reaches(id, {
    title: 'Notes',
    state: 'waiting',
    project: 'café shop',
    branch: 'trunk',
  });
  expect(exists('notes.txt')).toBe(false);
  expect(await live.pick(card, 'once')).toEqual(DONE);
  await live.reaches(id, { state: 'finished' });
  expect(readFileSync(join(server.project, 'notes.txt'), 'utf8')).toBe('hello\n');
  expect(await live.pick(card, 'once')).toMatchObject({ status: 'gone' });
});

test('a late watcher finds and answers a request in a sub-folder', async () => {
  const folder = join(server.project, 'a&b');
  mkdirSync(folder);
  const path = `/session?directory=${encodeURIComponent(folder)}`;
  const { id } = await server.call<{ id: string }>(path, { title: 'Below' });
  await server.prompt(id, script(bash('touch below')));
  const card = await live.card(id);
  expect(await listed()).not.toContain(card.id);
  const late = await observe().online();
  expect(await late.pick(await late.card(id), 'once')).toEqual(DONE);
  await live.reaches(id, { state: 'finished' });
  expect([exists('a&b/below'), live.decision(card)]).toEqual([true, 'Allowed']);
});

test('an aborted edit is never offered, nor released by "always"', async () => {
  const id = await server.start('Abort', script(write('aborted.txt', 'no')));
  const stale = await live.card(id);
  await server.call(`/session/${id}/abort`, {});
  await live.reaches(id, { state: 'stopped' });
  expect(await listed()).toContain(stale.id);
  const afterAbort = await observe().online();

  await server.prompt(id, script(write('wanted.txt', 'yes')));
  const wanted = await live.card(id);
  const afterPrompt = await observe().online();
  for (const observer of [live, afterAbort, afterPrompt]) {
    const card = await observer.card(id);
    expect([card.id, choiceOf(card, 'always')]).toEqual([wanted.id, undefined]);
  }
  expect([...afterAbort.everOffered, ...afterPrompt.everOffered]).not.toContain(stale.id);
  // A worker that slept through the abort still has the card.
  expect(await observe({ known: [stale] }).pick(stale, 'once')).toMatchObject({ status: 'gone' });
  expect(await live.pick(wanted, 'once')).toEqual(DONE);
  await live.reaches(id, { state: 'finished' });
  expect([exists('aborted.txt'), exists('wanted.txt')]).toEqual([false, true]);
});

test('a list that fails while a glob waits is not taken for an empty one', async () => {
  const id = await server.start('Glob', script({ tool: 'glob', input: { pattern: '*.md' } }));
  const card = await live.card(id);
  await expect(listed()).rejects.toThrow('400');
  const blind = observe();
  await expect
    .poll(() => blind.watcher.status(), PATIENCE)
    .toMatchObject({ state: 'offline', problem: { message: expect.stringContaining('“Glob”') } });
  const heir = await observe({ known: [card], memory: live.watcher.memory() }).online();
  expect(await heir.pick(await heir.card(id), 'reject')).toEqual(DONE);
  await blind.online();
});

test('a denial names the requests that it denies too', async () => {
  const id = await server.start('Two', script(bash('touch one'), bash('touch two')));
  const [first, second] = await live.cards(id, 2);
  expect(choiceOf(first, 'reject')).toMatchObject({
    alsoSettles: [second.id],
    consequence: expect.stringMatching(/Also denies 1 other request.*“touch (one|two)”/),
  });
  expect(await live.pick(first, 'reject', { alsoSettles: [] })).toMatchObject({ status: 'failed' });
  expect(await listed()).toContain(first.id);
  expect(await live.pick(first, 'reject')).toEqual(DONE);
  await live.reaches(id, { state: 'finished' });
  expect(await listed()).not.toContain(second.id);
  expect([live.decision(second), exists('one'), exists('two')]).toEqual(['Denied', false, false]);
});

test('"always" reaches as far as it says', async () => {
  const id = await server.start('Always', script(...['mkdir a', 'mkdir b', 'touch c'].map(bash)));
  const cards = await live.cards(id, 3);
  const [a, b] = cards.filter((card) => JSON.stringify(card.details).includes('mkdir'));
  const always = choiceOf(a, 'always');
  expect(always?.alsoSettles).toEqual([b.id]);
  expect(always?.consequence).toContain(
    `“mkdir *” without asking, in every session in ${server.project}`,
  );
  expect(await live.pick(a, 'always')).toEqual(DONE);
  expect(await live.pick(await live.card(id), 'once')).toEqual(DONE);
  await server.start('Covered', script(bash('mkdir d')));
  await expect.poll(() => ['a', 'b', 'c', 'd'].filter(exists), PATIENCE).toHaveLength(4);
});

test("a sub-agent's request is answered on its own session, and hears the note", async () => {
  const parentId = await server.start('Parent', script(task(bash('touch child'))));
  const child = () => live.watcher.sessions().find((session) => session.parentId === parentId);
  await expect.poll(child, PATIENCE).toBeDefined();
  const id = child()?.id ?? '';
  expect(await live.pick(await live.card(id), 'reject', { note: 'Not there' })).toEqual(DONE);
  await live.reaches(id, { state: 'finished', ...said('Not there') });
  await live.reaches(parentId, { state: 'finished' });
  expect(exists('child')).toBe(false);
});

test('questions are answered or skipped', async () => {
  const ask = script(question('Which store?', 'SQLite', 'Files'));
  const id = await server.start('Question', ask);
  const card = await (await observe().online()).card(id);
  expect(card).toMatchObject({
    questions: [{ text: 'Which store?', options: [{ label: 'SQLite' }, { label: 'Files' }] }],
  });
  const replies = [{ picked: ['SQLite'], ownWords: 'with WAL' }];
  expect(await live.pick(await live.card(id), 'answer', { replies })).toEqual(DONE);
  await live.reaches(id, { state: 'finished', ...said('SQLite, with WAL') });
  await server.prompt(id, ask);
  const skipped = await live.card(id);
  expect(await live.pick(skipped, 'reject')).toEqual(DONE);
  await live.reaches(id, { state: 'finished' });
  expect(live.decision(skipped)).toBe('Skipped');
});

test("the second engine's requests are heard, listed and answered", async () => {
  const id = await server.startV2(script(bash('touch second')));
  const card = await live.card(id);
  expect(card.details).toEqual([{ type: 'code', label: 'Command', text: 'touch second' }]);
  expect(await listed()).not.toContain(card.id);
  const late = await observe().online();
  expect(await late.pick(await late.card(id), 'once')).toEqual(DONE);
  await live.reaches(id, { state: 'finished' });
  expect([exists('second'), live.decision(card)]).toEqual([true, 'Allowed']);
});

test("the second engine's questions are answered too", async () => {
  const id = await server.startV2(script(question('Which store?', 'SQLite', 'Files')));
  await live.card(id);
  const late = await observe().online();
  const replies = [{ picked: ['Files'], ownWords: '' }];
  expect(await late.pick(await late.card(id), 'answer', { replies })).toEqual(DONE);
  await live.reaches(id, { state: 'finished', ...said('Files') });
});

test("stopping a parent withdraws its sub-agent's request", async () => {
  const id = await server.start('Parent', script(task(write('orphan.txt', 'no'))));
  await expect.poll(() => live.watcher.requests(), PATIENCE).toHaveLength(1);
  const [card] = live.watcher.requests();
  expect(await live.watcher.command(id, { commandId: 'stop', attemptId: 'a' })).toEqual(DONE);
  await live.reaches(card.sessionId, { state: 'stopped' });
  expect(await live.pick(card, 'once')).toMatchObject({ status: 'gone' });
  expect(exists('orphan.txt')).toBe(false);
});

test.each(['first', 'second'])('stop and message work in the %s engine', async (engine) => {
  const text = script(write(`${engine}.txt`, 'no'));
  const id = await (engine === 'first' ? server.start('Commands', text) : server.startV2(text));
  const card = await live.card(id);
  expect(await live.watcher.command(id, { commandId: 'stop', attemptId: 'a' })).toEqual(DONE);
  await live.reaches(id, { state: 'stopped' });
  expect(live.decision(card)).toBe('Withdrawn');
  const late = await observe().online();
  const message = { commandId: 'message', text: 'Go on', attemptId: 'b' };
  expect(await late.watcher.command(id, message)).toEqual(DONE);
  await live.reaches(id, { state: 'finished', ...said('Go on') });
  expect([late.everOffered.has(card.id), exists(`${engine}.txt`)]).toEqual([false, false]);
});

test("a deleted session's request is dropped, though it stays listed", async () => {
  const id = await server.start('Deleted', script(write('deleted.txt', 'no')));
  const card = await live.card(id);
  await server.remove(id);
  await live.cards(id, 0);
  expect(await listed()).toContain(card.id);
  const late = await observe().online();
  expect([late.everOffered.has(card.id), late.session(id)]).toEqual([false, undefined]);
});

test('a restart drops what waited, and "always" with it', async () => {
  const id = await server.start('Restart', script(bash('touch lost')));
  const lost = await live.card(id);
  await server.restart();
  live.watcher.refresh();
  await live.reaches(id, { state: 'interrupted' });
  expect(live.decision(lost)).toBe('Withdrawn');
  await server.prompt(id, script(bash('mkdir e')));
  expect((await live.card(id)).details).toMatchObject([{ text: 'mkdir e' }]);
});

test('without those settings OpenCode asks nothing, and its sessions are still shown', async () => {
  const unasking = await startOpenCode({});
  onTestFinished(() => unasking.close());
  const observer = await observe({ url: unasking.url, secret: unasking.password }).online();
  const id = await unasking.start('Unasked', script(bash('echo ran')));
  await observer.reaches(id, { state: 'finished', ...said('ran') });
  expect([...observer.everOffered]).toEqual([]);
});
