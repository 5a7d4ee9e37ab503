import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { applyPatch } from 'diff';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeFile } from '@/e2e/servers/opencode/home';
import { type RealOpenCode, startOpenCode } from '@/e2e/servers/opencode/real';
import {
  bash,
  failure,
  patch,
  script,
  type ToolCall,
  task,
} from '@/e2e/servers/opencode/scripted-model';
import { serve } from '@/e2e/servers/serve';
import type { AgentRequest } from '@/lib/model/request';
import { DONE, Observer, PATIENCE, said } from '../testing/observer';

type Files = Record<string, string>;

const FILES: Files = {
  'a.txt': 'one\ntwo\none\n',
  'b.txt': 'bee\n',
  'sub/c.txt': 'sea\n',
  '.env': 'KEY=1\n',
  '../outside/o.txt': 'out\n',
};
const OUTSIDE = expect.stringMatching(/outside\/o\.txt is outside the project/);
const SECRET = '.env usually holds secrets.';
const site = await serve({ handle: () => new Response('A page') });
let server: RealOpenCode;

const call = (tool: string, input: object): ToolCall => ({ tool, input });
const update = (path: string, from: string, to: string) => [
  `*** Update File: ${path}`,
  '@@',
  `-${from}`,
  `+${to}`,
];

interface Case {
  /** The one permission that asks. All others are allowed. */
  asks: string;
  calls: ToolCall[];
  title: string;
  /** Texts that the card must hold. */
  shows?: string[];
  warnings?: string[];
  /** What is written by a command or a tool that the card can only quote. */
  writes?: Files;
}

const CASES: Record<string, Case> = {
  'a command in another folder': {
    asks: 'bash',
    calls: [call('bash', { command: 'cd . && echo hi > new.txt', workdir: 'sub' })],
    title: 'Run a command',
    shows: ['cd . && echo hi > new.txt', 'sub'],
    writes: { 'sub/new.txt': 'hi\n' },
  },
  'a new file': {
    asks: 'edit',
    calls: [call('write', { filePath: 'n.txt', content: 'new' })],
    title: 'Create a file',
  },
  'a write over a secret': {
    asks: 'edit',
    calls: [call('write', { filePath: '.env', content: 'KEY=2\n' })],
    title: 'Edit a file',
    warnings: [SECRET],
  },
  'an edit of every match': {
    asks: 'edit',
    calls: [
      call('edit', { filePath: 'a.txt', oldString: 'one', newString: '1', replaceAll: true }),
    ],
    title: 'Edit a file',
  },
  'a patch that moves a file onto a secret': {
    asks: 'edit',
    calls: [patch(...update('b.txt', 'bee', 'B').toSpliced(1, 0, '*** Move to: .env'))],
    title: 'Move a file',
    shows: ['Any file that is already at .env.'],
    warnings: [SECRET],
  },
  'a patch of three files': {
    asks: 'edit',
    calls: [
      patch(
        ...update('a.txt', 'two', '2'),
        ...update('sub/c.txt', 'sea', 'C'),
        '*** Delete File: b.txt',
      ),
    ],
    title: 'Change 3 files',
  },
  'a patch that adds a file which exists': {
    asks: 'edit',
    calls: [patch('*** Add File: b.txt', '+fresh')],
    title: 'Create a file',
    shows: ['Any file that is already at b.txt.'],
  },
  'a read outside': {
    asks: 'external_directory',
    calls: [call('read', { filePath: '../outside/o.txt' })],
    title: 'Read a file',
    warnings: [OUTSIDE],
  },
  'a write outside': {
    asks: 'external_directory',
    calls: [call('write', { filePath: '../outside/o.txt', content: 'gone' })],
    title: 'Write a file',
    warnings: [OUTSIDE],
  },
  'an edit outside': {
    asks: 'external_directory',
    calls: [call('edit', { filePath: '../outside/o.txt', oldString: 'out', newString: 'in' })],
    title: 'Edit a file',
    warnings: [OUTSIDE],
  },
  'a patch outside': {
    asks: 'external_directory',
    calls: [patch(...update('../outside/o.txt', 'out', 'in'))],
    title: 'Write a file',
    shows: ['*** Begin Patch\n*** Update File: ../outside/o.txt\n@@\n-out\n+in\n*** End Patch'],
    warnings: [OUTSIDE],
    writes: { '../outside/o.txt': 'in\n' },
  },
  'a command outside': {
    asks: 'external_directory',
    calls: [bash('cp b.txt ../outside/o.txt')],
    title: 'Run a command',
    shows: ['cp b.txt ../outside/o.txt'],
    warnings: [OUTSIDE],
    writes: { '../outside/o.txt': 'bee\n' },
  },
  'a read of a secret': {
    asks: 'read',
    calls: [call('read', { filePath: '.env' })],
    title: 'Read a file',
    warnings: [SECRET],
  },
  glob: {
    asks: 'glob',
    calls: [call('glob', { pattern: '*.md', path: 'sub' })],
    title: 'Find files',
    shows: ['*.md', 'sub'],
  },
  grep: {
    asks: 'grep',
    calls: [call('grep', { pattern: 'TODO', include: '*.ts' })],
    title: 'Search in files',
    shows: ['TODO', '*.ts'],
  },
  webfetch: {
    asks: 'webfetch',
    calls: [call('webfetch', { url: site.url })],
    title: 'Fetch a web page',
    shows: [site.url],
  },
  skill: {
    asks: 'skill',
    calls: [call('skill', { name: 'tidy' })],
    title: 'Load a skill',
    shows: ['tidy'],
  },
  todowrite: {
    asks: 'todowrite',
    calls: [call('todowrite', { todos: [] })],
    title: 'Use todowrite',
    shows: ['[]'],
  },
  'a sub-agent': {
    asks: 'task',
    calls: [call('task', { ...task().input, prompt: 'Look around' })],
    title: 'Start a sub-agent',
    shows: ['general', 'Look around'],
  },
  'a repeated call': {
    asks: 'doom_loop',
    calls: Array(3).fill(call('read', { filePath: 'b.txt' })),
    title: 'Repeat the same call again',
    shows: ['read', '{\n  "filePath": "b.txt"\n}'],
  },
  'an MCP tool': {
    asks: 'shop_order',
    calls: [call('shop_order', { file: 'order.txt', item: 'tea' })],
    title: 'Use shop_order',
    shows: ['order.txt', 'tea'],
    writes: { 'order.txt': 'tea' },
  },
};

function onDisk(): Files {
  const paths = [server.project, join(server.home, 'outside')].flatMap((root) =>
    readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => join(root, name)),
  );
  const files = paths.filter((path) => !path.includes('.git') && statSync(path).isFile());
  return Object.fromEntries(
    files.map((path) => [relative(server.project, path), readFileSync(path, 'utf8')]),
  );
}

/** The files as they should be after a yes, by the card alone. */
function promisedBy({ details }: AgentRequest): Files {
  const files = { ...FILES };
  const nameOf = (path = '') => relative(server.project, resolve(server.project, path));
  const textOf = (label: string) =>
    details.flatMap((each) => ('label' in each && each.label === label ? each.text : []))[0];
  for (const detail of details) {
    if (!('path' in detail)) continue;
    const name = nameOf(detail.path);
    const before = detail.action === 'create' ? '' : (files[name] ?? '');
    delete files[name];
    if (detail.action === 'delete') continue;
    files[detail.movedTo ?? name] = String(
      detail.type === 'patch'
        ? applyPatch(before, detail.patch)
        : before.replace(detail.before ?? '', detail.after),
    );
  }
  const content = textOf('Its whole new content');
  return content === undefined ? files : { ...files, [nameOf(textOf('File'))]: content };
}

beforeAll(async () => {
  const mcpServer = join(import.meta.dirname, '../../../../../e2e/servers/opencode/mcp-server.mjs');
  const mcp = { shop: { type: 'local', command: [process.execPath, mcpServer] } };
  server = await startOpenCode({}, { config: { mcp } });
  const skill = '---\nname: tidy\ndescription: Tidies\n---\nTidy up.\n';
  writeFile(join(server.home, 'config/opencode/skills/tidy/SKILL.md'), skill);
}, 180_000);
afterAll(() => Promise.all([server?.close(), site.close()]));

async function startAsking(permission: string, text: string, options?: object) {
  const rules = [{ permission, pattern: '*', action: 'ask' }];
  const { id } = await server.call<{ id: string }>('/session', {
    title: permission,
    permission: rules,
  });
  await server.prompt(id, text, options);
  return id;
}

test.each(Object.entries(CASES))(
  '%s does what its card says',
  async (_, { asks, calls, ...expected }) => {
    for (const name of readdirSync(server.project))
      if (name !== '.git') rmSync(join(server.project, name), { recursive: true });
    for (const [name, text] of Object.entries(FILES)) writeFile(join(server.project, name), text);
    const live = await new Observer(server).online();
    const modelID = calls[0].tool === 'apply_patch' ? 'gpt-scripted' : 'scripted';
    const id = await startAsking(asks, script(...calls), {
      model: { providerID: 'local', modelID },
    });
    const card = await live.card(id);
    expect([card.title, card.warnings]).toEqual([expected.title, expected.warnings ?? []]);
    expect(card.details.map((detail) => 'text' in detail && detail.text)).toEqual(
      expect.arrayContaining(expected.shows ?? []),
    );
    expect(onDisk()).toEqual(FILES);

    await live.answer(id, 'Allow once');
    await live.reaches(id, { state: 'finished' });
    expect(onDisk()).toEqual({ ...promisedBy(card), ...expected.writes });
    expect(JSON.stringify(await server.call(`/session/${id}/message`))).not.toContain(
      '"status":"error"',
    );
  },
);

test('requesting changes denies a whole step, and the agent carries on with the note', async () => {
  const live = await new Observer(server).online();
  const id = await startAsking('bash', script(bash('touch one'), bash('touch two')));
  const [first, second] = await live.cardsOf(id, 2);
  expect(first.stepId).toBe(second.stepId);
  expect(await live.pick('Request changes', { note: 'Use make' }, first.id)).toEqual(DONE);
  await live.reaches(id, { state: 'finished', ...said('Heard: Use make') });
  expect(readdirSync(server.project).filter((name) => /one|two/.test(name))).toEqual([]);
  await live.records(first, 'Changes requested');
});

test("a sub-agent's requested changes reach its parent", async () => {
  const live = await new Observer(server).online();
  const id = await server.start(
    'Parent',
    script(task(...['.env', 'b.env'].map((filePath) => call('read', { filePath })))),
  );
  await expect.poll(() => live.cards, PATIENCE).toHaveLength(2);
  expect(await live.pick('Request changes', { note: 'No secrets' })).toEqual(DONE);
  await live.reaches(id, { state: 'finished', ...said('Heard: No secrets') });
});

test('a command that is allowed unasked raises no card, and a message keeps the settings', async () => {
  const live = await new Observer(server).online();
  const model = { providerID: 'local', modelID: 'gpt-scripted' };
  const unasked = await server.start('Unasked', script(bash('echo ran')));
  await live.reaches(unasked, { state: 'finished', ...said('ran') });
  expect(live.badges.map(({ text }) => text)).not.toContain('1');

  const id = await server.start('Settings', 'Hello', { agent: 'plan', model, variant: 'careful' });
  await live.reaches(id, { state: 'finished', prompt: 'Hello' });
  expect(await live.command(id, 'message', { text: 'Again' })).toMatchObject(DONE);
  await live.reaches(id, { state: 'finished', prompt: 'Again' });
  const [reply] = await server.call<object[]>(`/session/${id}/message?limit=1`);
  expect(reply).toMatchObject({ info: { ...model, agent: 'plan', variant: 'careful' } });
});

test('failures and retries are shown with their reasons, whether or not they were heard', async () => {
  const live = await new Observer(server).online();
  const refused = await server.start('Refused', 'A good turn');
  await live.reaches(refused, { state: 'finished' });
  await server.prompt(refused, failure(401, 'Bad key'));
  const unknown = await server.start('Unknown', 'Hello', {
    model: { providerID: 'local', modelID: 'nope' },
  });
  const limited = await server.start('Limited', failure(429, 'Slow down'));
  const alerts = () => JSON.stringify([...live.onScreen.values()]);
  await expect.poll(alerts, PATIENCE).toContain('Bad key');
  await expect.poll(alerts, PATIENCE).toContain('Model not found');
  expect(alerts()).not.toContain('A good turn');

  for (const observer of [live, await new Observer(server).online()]) {
    await observer.reaches(refused, { state: 'failed', error: 'Bad key', lastMessage: undefined });
    await observer.reaches(unknown, { state: 'failed', error: 'Model not found: local/nope.' });
    await observer.reaches(limited, { state: 'retrying', error: 'Slow down' });
  }
  expect(await live.command(limited, 'stop')).toMatchObject(DONE);
  await live.reaches(limited, { state: 'stopped' });
});
