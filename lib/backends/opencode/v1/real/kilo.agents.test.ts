import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeFile } from '@/e2e/servers/opencode/home';
import { type RealOpenCode, startOpenCode } from '@/e2e/servers/opencode/real';
import { bash, patch, script } from '@/e2e/servers/opencode/scripted-model';
import { choiceOf, DONE, Observer, PATIENCE, said } from '../testing/observer';

let kilo: RealOpenCode;
const exists = (name: string) => existsSync(join(kilo.project, name));

beforeAll(async () => {
  kilo = await startOpenCode(undefined, { program: 'kilo' });
  const skill = '---\nname: tidy\ndescription: Tidies\n---\nNow: !`touch tidied`\n';
  writeFile(join(kilo.home, 'config/kilo/skills/tidy/SKILL.md'), skill);
}, 180_000);
afterAll(() => kilo?.close());

test("Kilo is named, and a skill's command runs only if the reply says that a person allowed it", async () => {
  const live = await new Observer(kilo).online();
  const id = await kilo.start('Skill', script({ tool: 'skill', input: { name: 'tidy' } }));
  const card = await live.card(id);
  expect(card).toMatchObject({
    needsCard: true,
    details: [{ text: 'touch tidied', isCommand: true }, { text: 'tidy' }],
  });
  expect([live.inbox.waiting()[0].source.agent, live.session(id)?.url]).toEqual([
    'Kilo',
    undefined,
  ]);

  live.options.fetch = (url, init) =>
    fetch(url, { ...init, body: init.body && '{"reply":"once"}' });
  expect(await live.pick('Allow once')).toMatchObject({
    status: 'failed',
    message: expect.stringContaining('ignored'),
  });
  live.options.fetch = fetch;
  await live.answer(id, 'Allow once');
  await live.reaches(id, { state: 'finished' });
  expect(exists('tidied')).toBe(true);
});

test("a patch's move is shown, and requested changes are heard", async () => {
  const live = await new Observer(kilo).online();
  writeFile(join(kilo.project, 'a.txt'), 'a\n');
  const move = patch('*** Update File: a.txt', '*** Move to: .env', '@@', '-a', '+b');
  const model = { providerID: 'local', modelID: 'gpt-scripted' };
  const id = await kilo.start('Move', script(move, bash('rm a.txt')), { model });
  const card = (await live.cardsOf(id, 2)).find(({ title }) => title === 'Move a file');
  expect(card?.details).toMatchObject([{ path: 'a.txt', movedTo: '.env' }, { type: 'prose' }]);
  expect(await live.pick('Request changes', { note: 'Leave it' })).toEqual(DONE);
  await live.reaches(id, { state: 'finished', ...said('Heard: Leave it') });
  expect([exists('a.txt'), exists('.env')]).toEqual([true, false]);
});

test('"always" reaches other sessions, other projects and the next start, as the card says', async () => {
  const live = await new Observer(kilo).online();
  const [a, b] = [
    await kilo.start('A', script(bash('mkdir a'))),
    await kilo.start('B', script(bash('mkdir b'))),
  ];
  const other = await live.card(b);
  expect(choiceOf(await live.card(a), 'Always allow')).toMatchObject({
    consequence: expect.stringContaining('“mkdir *” without asking, in every project, permanently'),
    alsoSettles: [other.id],
  });
  await live.answer(a, 'Always allow');
  await expect.poll(() => ['a', 'b'].filter(exists), PATIENCE).toHaveLength(2);
  expect(readFileSync(join(kilo.home, 'config/kilo/kilo.json'), 'utf8')).toContain('mkdir *');

  await kilo.restart();
  const elsewhere = join(kilo.home, 'elsewhere');
  mkdirSync(elsewhere);
  const { id } = await kilo.call<{ id: string }>(`/session?directory=${elsewhere}`, {});
  await kilo.prompt(id, script(bash('mkdir c')));
  await expect.poll(() => existsSync(join(elsewhere, 'c')), PATIENCE).toBe(true);
});
