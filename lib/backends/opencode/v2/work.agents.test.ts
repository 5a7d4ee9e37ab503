import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { script } from '@/e2e/servers/opencode/scripted-model';
import { shell, subagent, write } from '@/e2e/servers/opencode-2/tools';
import { until, useRealService } from './testing/real';

const setUp = useRealService(['read']);

test('a turn’s work is what its own calls and its sub-agents’ did', async () => {
  const { service, project, rig, start, ended } = await setUp();
  writeFileSync(join(project, 'a.txt'), 'one\ntwo\n');
  writeFileSync(join(project, 'b.txt'), 'bee\n');
  const id = await start(write('earlier.txt', 'x\n'), shell('true'));
  await ended(id);
  const [earlier] = await until(() => {
    expect(rig.inbox.turns()).toHaveLength(1);
    return rig.inbox.turns();
  });

  const text = script(
    write(join(project, 'new.txt'), 'new\n'),
    write('b.txt', 'B\n'),
    { tool: 'edit', input: { path: 'a.txt', oldString: 'two', newString: '2' } },
    { tool: 'edit', input: { path: 'a.txt', oldString: 'absent', newString: '3' } },
    shell('echo x > by-command.txt; exit 3'),
    subagent(write('c.txt', 'sea\n'), shell('pwd')),
  );
  await service.call(`/api/session/${id}/prompt`, { text });
  await until(() => expect(rig.inbox.turns()[0].key).not.toBe(earlier.key));

  const result = await rig.inbox.readWork(rig.inbox.turns()[0].key);
  if ('error' in result) throw new Error(result.error);
  const { changes, commands } = result.work;
  expect(changes.toSorted((a, b) => a.path.localeCompare(b.path))).toMatchObject([
    { path: 'a.txt', patch: expect.stringContaining('-two\n+2\n') },
    { path: 'b.txt', patch: expect.stringContaining('-bee\n+B\n') },
    { path: 'c.txt', before: null, after: 'sea\n' },
    { path: 'new.txt', before: null, after: 'new\n' },
  ]);
  expect(commands.toSorted((a, b) => a.command.localeCompare(b.command))).toEqual([
    { command: 'echo x > by-command.txt; exit 3', failed: true },
    { command: 'pwd', failed: false },
  ]);
});

test('a row has its figures, and a turn that ends while the browser is closed takes a reply', async () => {
  const { service, rig, start, ended } = await setUp();
  const id = await start(shell('true'));
  const figures = { model: 'scripted', context: { used: 1_200, size: 100_000 } };
  await until(() => expect(rig.session(id)).toMatchObject({ ...figures, state: 'finished' }));
  await until(() => expect(rig.saved.get('turns')).toContain('"ending"'));

  rig.kill();
  const startedAt = Date.now();
  await service.call(`/api/session/${id}/prompt`, { text: 'Unseen' });
  await expect.poll(() => ended(id), { timeout: 30_000 }).toContain('Heard: Unseen');
  await rig.restartBrowser();
  await until(() => expect(rig.inbox.turns()).toMatchObject([{ message: 'Heard: Unseen' }]));
  const [turn] = rig.inbox.turns();
  expect(turn.startedAt).toBeGreaterThanOrEqual(startedAt);
  expect(await rig.inbox.reply(turn.key, 'Go on')).toMatchObject({ status: 'done' });
  await until(() => expect(rig.inbox.turns()).toMatchObject([{ message: 'Heard: Go on' }]));
});
