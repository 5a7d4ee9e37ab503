import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sizeOf } from '../../core/jsonl-follower';
import { readTotals } from './totals';
import { readWork } from './work';

// Made on 30 December 2026.
const HELPER = '01a2c523-1480-7830-a5dc-41b5fc0fc4c5';

const event = (second: number, payload: object) => {
  return { type: 'event_msg', timestamp: new Date(second * 1_000).toISOString(), payload };
};
const start = (turn_id: string, root_turn_id = turn_id) =>
  event(0, { type: 'task_started', turn_id, root_turn_id });
const item = (second: number, turn_id: string, fields: object) =>
  event(second, { type: 'item_completed', turn_id, item: { id: `${second}`, ...fields } });
const add = (name: string, status = 'completed') => ({
  ...{ type: 'FileChange', status },
  changes: { [join(tmpdir(), name)]: { type: 'add', content: 'a\nb\n' } },
});
const command = (line: string, status: string, exit_code?: number) => {
  return { type: 'CommandExecution', command: ['bash', '-lc', line], status, exit_code };
};

test('a turn’s work is what it and its sub-agents really did, and nothing of other turns', async () => {
  const profile = mkdtempSync(join(tmpdir(), 'codex-'));
  onTestFinished(() => rmSync(profile, { recursive: true }));
  const day = join(profile, 'sessions/2026/12/30');
  mkdirSync(day, { recursive: true });
  const write = (name: string, rows: unknown[]) => {
    writeFileSync(
      join(day, name),
      `${rows.map((row) => JSON.stringify(row)).join('\r\n')}\r\n{"cut`,
    );
    return join(day, name);
  };
  const own = [start('asked'), item(3, 'asked', add('own'))];
  write(`rollout-x-${HELPER}.jsonl`, [
    ...own,
    ...[start('before', 'first'), item(2, 'before', add('old'))],
    ...[start('helping', 'asked'), item(5, 'helping', add('helped'))],
  ]);
  const path = write('rollout.jsonl', [
    ...[start('first'), item(1, 'first', add('earlier')), ...own],
    item(4, 'asked', { type: 'SubAgentActivity', agent_thread_id: HELPER }),
    item(6, 'asked', add('refused', 'declined')),
    item(7, 'asked', command('rm x', 'declined')),
    item(8, 'asked', add('last')),
    ...[start('next'), item(9, 'next', command('ls', 'completed', 0))],
    item(10, 'asked', command('make', 'failed', 2)),
  ]);

  const rollout = { profile, path, project: tmpdir() };
  expect(await readWork(rollout, 'asked')).toMatchObject({
    changes: [{ path: 'own' }, { path: 'helped' }, { path: 'last' }],
    commands: [{ command: 'make', failed: true }],
  });
  expect(await readWork(rollout, 'unknown')).toBeUndefined();
  expect(await readTotals(path, sizeOf(path))).toEqual({ lines: { added: 6, removed: 0 } });
});
