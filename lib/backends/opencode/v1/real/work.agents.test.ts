import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type RealOpenCode, startOpenCode } from '@/e2e/servers/opencode/real';
import { bash, patch, script, task, write } from '@/e2e/servers/opencode/scripted-model';
import { Observer, PATIENCE, said } from '../testing/observer';

let server: RealOpenCode;

beforeAll(async () => {
  const permission = { bash: { '*': 'allow', 'rm *': 'ask' }, edit: 'allow' };
  server = await startOpenCode(permission, { config: { snapshot: true } });
}, 300_000);
afterAll(() => server.close());

const edit = (path: string, oldString: string, newString: string) => ({
  tool: 'edit',
  input: { filePath: path, path, oldString, newString },
});

/** The work of the session's waiting turn, with its files in order of name. */
function expectWork(observer: Observer, id: string) {
  return expect.poll(async () => {
    const turn = observer.inbox.turns().find(({ sessionId }) => sessionId === id);
    const result = turn && (await observer.inbox.readWork(turn.key));
    if (!result || 'error' in result) return result;
    const changes = result.work.changes.toSorted((a, b) => a.path.localeCompare(b.path));
    return { ...result.work, changes };
  }, PATIENCE);
}

test('a turn’s work is what its own calls and its sub-agents’ did', async () => {
  const observer = await new Observer(server).online();
  writeFileSync(join(server.project, 'a.txt'), 'one\ntwo\n');
  writeFileSync(join(server.project, 'b.txt'), 'bee\n');
  const id = await server.start('Work', script(write('earlier.txt', 'x\n'), bash('rm a.txt')));
  await observer.answer(id, 'Deny');
  await expect.poll(() => observer.session(id)?.state, PATIENCE).toMatch(/stopped|finished/);

  const calls = [write('b.txt', 'B\n'), edit('a.txt', 'two', '2'), bash('touch x; exit 3')];
  await server.prompt(id, script(...calls, task(write('c.txt', 'sea\n'))));
  await expectWork(observer, id).toMatchObject({
    changes: [
      { path: 'a.txt', patch: expect.stringContaining('-two\n+2\n') },
      { path: 'b.txt', patch: expect.stringContaining('-bee\n+B\n') },
      { path: 'c.txt', before: null, after: 'sea\n' },
    ],
    commands: [{ command: 'touch x; exit 3', failed: true }],
  });

  const move = patch('*** Update File: b.txt', '*** Move to: z.txt', '@@', '-B', '+Z');
  await server.prompt(id, script(move), {
    model: { providerID: 'local', modelID: 'gpt-scripted' },
  });
  await expectWork(observer, id).toMatchObject({
    changes: [{ path: 'b.txt', movedTo: 'z.txt', patch: expect.stringContaining('+Z') }],
  });
});

test('so is that of a session on the second API', async () => {
  const observer = await new Observer(server).online();
  writeFileSync(join(server.project, 'd.txt'), 'dee\n');
  const calls = [edit('d.txt', 'dee', 'D'), write('e.txt', 'new\n'), bash('exit 3')];
  await expectWork(observer, await server.startV2(script(...calls))).toMatchObject({
    changes: [
      { path: 'd.txt', patch: expect.stringContaining('-dee\n+D\n') },
      { path: 'e.txt', before: null, after: 'new\n' },
    ],
    commands: [{ command: 'exit 3', failed: true }],
  });
});

test('a row has its figures, and a turn that ends while the browser is closed takes a reply', async () => {
  const [observer, witness] = [
    await new Observer(server).online(),
    await new Observer(server).online(),
  ];
  const turns = () => observer.inbox.turns().filter(({ sessionId }) => sessionId === id);
  const id = await server.start('Figures', script(bash('true')));
  await expect.poll(turns, PATIENCE).toHaveLength(1);

  observer.kill();
  const startedAt = Date.now();
  await server.prompt(id, 'Unseen');
  await witness.reaches(id, { ...said('Unseen'), state: 'finished' });
  await observer.restartBrowser();
  await expect
    .poll(turns, PATIENCE)
    .toMatchObject([{ message: expect.stringContaining('Unseen') }]);
  await observer.reaches(id, { model: 'scripted', context: { used: 1_200, size: 100_000 } });
  expect(turns()[0].startedAt).toBeGreaterThanOrEqual(startedAt);
  expect(await observer.inbox.reply(turns()[0].key, 'Go on')).toMatchObject({ status: 'done' });
  await expect.poll(turns, PATIENCE).toMatchObject([{ message: expect.stringContaining('Go on') }]);
});
