import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { script, type ToolCall } from '@/e2e/servers/opencode/scripted-model';
import { PATCHING_MODEL } from '@/e2e/servers/opencode-2/home';
import { execute, shell, subagent, write } from '@/e2e/servers/opencode-2/tools';
import type { AgentRequest } from '@/lib/model/request';
import { until, useRealService } from './testing/real';

const setUp = useRealService(['*']);
const FILES = {
  'a.txt': 'one\none\n',
  'b.txt': 'two\n',
  '.env': 'KEY=1\n',
  'src/c.txt': 'three\n',
};

const tool = (name: string, input: object): ToolCall => ({ tool: name, input });
const patch = (...lines: string[]) =>
  tool('patch', { patchText: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') });

function put(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function readTree(root: string) {
  const files = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(root, join(parentPath, name)))
    .filter((path) => !path.startsWith('.git/'));
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(root, path), 'utf8')]));
}

/** Does to a copy of the project exactly what a card says, and nothing else. */
function follow({ details }: AgentRequest, copy: string) {
  const workdir = details.find((detail) => 'label' in detail && detail.label === 'Folder');
  for (const detail of details) {
    if (detail.type === 'code' && detail.isCommand) {
      execSync(detail.text, { cwd: resolve(copy, workdir?.type === 'code' ? workdir.text : '') });
    } else if (detail.type === 'patch') {
      const path = join(copy, detail.path);
      const before = detail.action === 'create' ? '' : readFileSync(path, 'utf8');
      rmSync(path, { force: true });
      if (detail.action !== 'delete')
        put(join(copy, detail.movedTo ?? detail.path), String(applyPatch(before, detail.patch)));
    }
  }
}

const TOOLS: [name: string, call: ToolCall, says: RegExp][] = [
  [
    'a command that changes folder',
    shell('cd src && rm c.txt > log.txt'),
    /cd src && rm c.txt > log/,
  ],
  ['a command in another folder', shell('touch new.txt', { workdir: 'src' }), /"Folder"/],
  ['a new file', write('docs/new.txt', 'new\n'), /"action":"create"/],
  ['a file written over', write('.env', 'KEY=2\n'), /-KEY=1.*holds secrets/],
  [
    'an edit everywhere',
    tool('edit', { path: 'a.txt', oldString: 'one', newString: '1', replaceAll: true }),
    /\+1\\n\+1/,
  ],
  [
    'a patch that moves a file onto a secret one',
    patch('*** Update File: b.txt', '*** Move to: .env', '@@', '-two', '+2'),
    /"movedTo":".env".*already at .env.*holds secrets/,
  ],
  [
    'a patch of several files',
    patch(
      '*** Update File: src/c.txt',
      '@@',
      '-three',
      '+3',
      '*** Delete File: a.txt',
      '*** Add File: b.txt',
      '+new',
    ),
    /"action":"delete".*already at b.txt/,
  ],
  ['a read', tool('read', { path: '.env', limit: 1 }), /Read a file.*"limit".*holds secrets/],
  ['a skill', tool('skill', { id: 'report' }), /Load a skill.*report/],
  ['a sub-agent', subagent(), /Start a sub-agent.*general.*Helper.*CALL/],
];

test.each(TOOLS)('allowing %s does to the disk what its card said', async (_name, call, says) => {
  const { service, project, rig, cards, ended } = await setUp();
  for (const [path, text] of Object.entries(FILES)) put(join(project, path), text);
  const copy = `${project} copy`;
  cpSync(project, copy, { recursive: true });
  const model = call.tool === 'patch' ? PATCHING_MODEL : undefined;
  const id = await service.start(project, 'Work', script(call), { model });
  const [card] = await cards();
  expect(JSON.stringify(card)).toMatch(says);

  // A worker that did not hear the call reads the same card from the server.
  await rig.restartBrowser();
  expect(await cards()).toEqual([card]);

  expect(readTree(project)).toEqual(FILES);
  expect(await rig.pick('Allow once')).toEqual({ status: 'done' });
  expect(await ended(id)).not.toContain('"status":"error"');
  follow(card, copy);
  expect(readTree(project)).toEqual(readTree(copy));
});

test('a read and a write outside the project say which they are', async () => {
  const { project, rig, start, cards, ended } = await setUp();
  const path = `${project} outside/notes.txt`;
  put(path, 'old\n');
  const id = await start(write(path, 'new\n'));
  await cards();
  await start(tool('read', { path }));
  const [writes, reads] = await cards(2);
  expect([writes.title, reads.title]).toEqual(['Write a file', 'Read a file']);
  expect([...writes.warnings, ...reads.warnings]).toEqual(
    Array(2).fill(`${path} is outside the project.`),
  );
  expect(writes.details[1]).toMatchObject({ label: 'Its whole new content', text: 'new\n' });

  await rig.pick('Allow once', {}, writes.id);
  const [, edit] = await cards(2);
  expect(edit.details).toEqual([
    { type: 'patch', path, patch: expect.stringContaining('-old\n+new') },
  ]);
  await rig.pick('Allow once', {}, edit.id);
  await ended(id);
  expect(readFileSync(path, 'utf8')).toBe('new\n');
});

test('a fetch shows its address, and removing a worktree warns that it has no diff', async () => {
  const { service, project, rig, start, cards, ended } = await setUp();
  const fetches = await start(tool('webfetch', { url: `${service.url}/`, format: 'html' }));
  expect((await cards())[0].details).toMatchObject([{ text: `${service.url}/` }, { text: 'html' }]);
  await rig.pick('Allow once');
  expect(await ended(fetches)).toContain('doctype');

  const removes = await start(
    execute(`const { directory } = await tools.opencode.worktree_create({ name: 'spare' });
      return await tools.opencode.worktree_remove({ directory, force: true });`),
  );
  const [card] = await cards();
  expect(JSON.stringify(card)).toMatch(/spare.*worktree_remove.*does not show all/);
  const worktrees = () => execSync('git worktree list', { cwd: project, encoding: 'utf8' });
  expect(worktrees()).toContain('spare');
  await rig.pick('Allow once');
  await ended(removes);
  await until(() => expect(worktrees()).not.toContain('spare'));
});

// They are never allowed, because OpenCode may download ripgrep to run them.
test('searches show their pattern and their filter', async () => {
  const { start, cards } = await setUp();
  await start(
    tool('glob', { pattern: '*.ts' }),
    tool('grep', { pattern: 'TODO', include: '*.md' }),
  );
  const texts = (await cards(2))
    .map(({ title, details }) => JSON.stringify([title, details]))
    .sort();
  expect(texts).toEqual([
    expect.stringMatching(/Find files.*\*\.ts/),
    expect.stringMatching(/Search in files.*TODO.*\*\.md/),
  ]);
});
