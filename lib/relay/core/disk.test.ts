import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { approvalCard } from '@/lib/cards/approval-card';
import { workspaceAt } from './disk';

vi.mock('node:fs', { spy: true });

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'disk-')));
const project = join(root, 'shop');
fs.mkdirSync(join(project, '.git/hooks'), { recursive: true });
afterAll(() => fs.rmSync(root, { recursive: true }));

const link = (name: string, target: string) => fs.symlinkSync(target, join(project, name));
const warningsOf = (path: string, folder = project) =>
  approvalCard([{ type: 'write', path }], workspaceAt(folder)).warnings;

test('a link is followed to a file that does not exist yet, and its target is judged', () => {
  link('notes.txt', '../.env');
  const target = join(root, '.env');
  expect(warningsOf('notes.txt')).toEqual([
    `notes.txt leads to ${target}.`,
    `${target} is outside the project.`,
    `${target} usually holds secrets.`,
  ]);
  link('scripts', '.git/hooks');
  expect(warningsOf('scripts/pre-push').at(-1)).toMatch(/hooks.pre-push controls what runs later/);
});

test('a project that is reached through a link is not outside itself', () => {
  const alias = join(root, 'alias');
  fs.symlinkSync(project, alias);
  expect(warningsOf(join(alias, 'a.txt'), alias)).toEqual([]);
  expect(warningsOf(join(project, 'a.txt'), alias)).toEqual([]);
});

test('a circle of links ends', () => {
  link('loop', 'loop/loop');
  expect(workspaceAt(project).disk.readText('loop')).toBeUndefined();
});

test.each(['//nas/share/a', '\\\\nas\\share\\a', '\\/nas/a', '\\??\\UNC\\nas\\a', 'shared/a'])(
  'the network path %s is warned of, and never touched',
  (path) => {
    if (path === 'shared/a') link('shared', '//nas/share');
    vi.clearAllMocks();
    const { disk } = workspaceAt(project);
    expect([disk.exists(path), disk.readText(path)]).toEqual([false, undefined]);
    expect(warningsOf(path)).toContainEqual(expect.stringContaining('on the network'));
    const reads = [fs.existsSync, fs.statSync, fs.readlinkSync, fs.readFileSync];
    const touched = reads.flatMap((read) => vi.mocked(read).mock.calls.map(([one]) => String(one)));
    expect(touched.filter((one) => /nas/.test(one.replace(root, '')))).toEqual([]);
  },
);
