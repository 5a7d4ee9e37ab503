import type { Json } from '../servers/relay/client';
import type { RealAgent } from '../servers/relay/real-agent';
import { LAST_WORDS, type ToolCall } from '../servers/relay/script';
import { expect } from '../support/fixtures';
import { connectClient, expectFiles, pairExtension, promisedFiles, test } from '../support/relay';
import { answerFromPopup } from '../support/relay-popup';

const call = (name: string, input: object, namespace?: string): ToolCall[] => [
  { name, input, namespace },
];
const shell = (cmd: string, rest = {}) =>
  call('exec_command', {
    cmd,
    sandbox_permissions: 'require_escalated',
    justification: 'As you asked',
    ...rest,
  });
const patch = (...lines: string[]) =>
  call('exec_command', {
    cmd: ["apply_patch <<'EOF'", '*** Begin Patch', ...lines, '*** End Patch', 'EOF'].join('\n'),
  });
const QUESTION = call(
  'request_user_input',
  {
    questions: [
      {
        id: 'db',
        header: 'Database',
        question: 'Which database?',
        options: ['SQLite', 'Postgres'].map((label) => ({ label, description: `Use ${label}` })),
      },
    ],
  },
  'message_user',
);

/** Codex has its question tool in this mode only. */
async function enterPlanMode({ terminal }: RealAgent): Promise<void> {
  // It throws the command away while it still shows a turn as running.
  await expect.poll(() => terminal.screen(), { intervals: [50] }).not.toContain('to interrupt)');
  await terminal.submit('/plan', async () => / {4}Plan mode/.test(await terminal.screen()));
}

test('each tool of Codex does what its card said, also for a relay that joins late', async ({
  codex,
  home,
}) => {
  await codex.launch();
  for (const file of ['keep', 'move', 'drop']) home.write(`${file}.txt`, 'one\ntwo\n');
  home.write('.env', 'KEY=1\n');
  await codex.ask(
    'Tidy up',
    patch(
      ...['*** Update File: keep.txt', '@@', '-two', '+2'],
      ...['*** Update File: move.txt', '*** Move to: .env', '@@', '-one', '+1'],
      ...['*** Delete File: drop.txt', '*** Add File: new.txt', '+new'],
    ),
  );
  await codex.terminal.shows(/Would you like to/);
  const client = await connectClient(home);
  const command = (session: Json, commandId: string, text?: string) =>
    client.call('commands', {
      sessionId: session.id,
      commandId,
      text,
      attemptId: `${commandId} ${text}`,
    });

  await test.step('a patch that updates, moves, deletes and adds', async () => {
    const warnings = ['usually holds secrets.', 'exists, and will be replaced.'].map(
      (text) => `${home.path('.env')} ${text}`,
    );
    const request = await client.expectRequests({ title: 'Change 4 files', warnings });
    await client.expectSessions({
      ...{
        agent: 'Codex',
        project: 'shop',
        branch: 'checkout-flow',
        state: 'running',
        prompt: 'Tidy up',
      },
      facts: { Folder: home.project, 'tmux window': 'work:1 (agent)' },
    });
    const promised = promisedFiles(home, request);
    expect(Object.keys(promised)).toHaveLength(5);
    await client.answer(request, 'Allow once');
    await expectFiles(home, promised);
    await client.expectSessions({ state: 'finished', lastMessage: LAST_WORDS });
  });

  await test.step('a command, always', async () => {
    await codex.ask(
      'Add the remote',
      shell('git remote add up ../up', { prefix_rule: ['git', 'remote'] }),
    );
    const request = await client.expectRequests({ title: 'Run a command' });
    expect(request.details[0]).toMatchObject({
      text: expect.stringContaining('git remote add up'),
      isCommand: true,
    });
    expect(request.choices[2].consequence).toMatch(/“git remote”.*every project.*default\.rules/);
    await client.answer(request, 'Always allow');
    await client.expectEnding();
    expect(home.read('~/.codex/rules/default.rules')).toContain('["git", "remote"]');
    expect(home.read('.git/config')).toContain('../up');
  });

  await test.step('an MCP tool, and its form', async () => {
    const path = home.path('saved.txt');
    await codex.ask(
      'Ship it',
      call('save', { path, text: 'x' }, 'mcp__depot'),
      call('survey', {}, 'mcp__depot'),
    );
    const request = await client.expectRequests({ title: 'Use save of the MCP server depot' });
    expect(request.details.slice(0, 2)).toMatchObject([
      { label: 'path', text: path },
      { label: 'text', text: 'x' },
    ]);
    await client.answer(request, 'Allow once');
    await client.answer(
      await client.expectRequests({ title: 'Use survey of the MCP server depot' }),
      'Allow for this session',
    );
    const form = await client.expectRequests({ fields: [{ type: 'one-of' }, { type: 'number' }] });
    await client.answer(form, 'Send answer', { values: { carrier: 'bike', parcels: 2 } });
    await client.expectEnding();
    expect(home.read(path)).toBe('x');
    expect(codex.scripts.lastRequest).toMatch(/carrier\W+bike\W+parcels\W+2/);
  });

  await test.step('a message starts a turn once, and a stop ends it', async () => {
    const [session] = await client.sessions();
    codex.scripts.add('Touch one', [shell('touch one')]);
    expect(await command(session, 'message', 'Touch one')).toEqual({ result: 'accepted' });
    await client.expectRequests({ title: 'Run a command' });
    expect(await command(session, 'stop')).toEqual({ result: 'accepted' });
    await client.expectRequests();
    await client.expectEnding('stopped');
    expect(home.read('one')).toBeUndefined();
  });

  await test.step('turns too short to join still end truly', async () => {
    await codex.ask('Fail', 400);
    await client.expectSessions({
      state: 'failed',
      error: expect.stringContaining('No such model'),
    });
    await codex.ask('Say so');
    await client.expectSessions({ state: 'finished', prompt: 'Say so', lastMessage: LAST_WORDS });
  });

  await test.step('a sub-agent', async () => {
    codex.scripts.add('Touch two', [shell('touch two')]);
    await codex.ask('Delegate', call('spawn_agent', { message: 'Touch two' }, 'multi_agent_v1'));
    const request = await client.expectRequests({ title: 'Run a command' });
    const [parent] = await client.sessions();
    await client.expectSessions({}, { id: request.sessionId, parentId: parent.id });
    await client.answer(request, 'Allow once');
    await expectFiles(home, { two: '' });
  });

  await test.step('a daemon that restarts is joined again', async () => {
    await codex.terminal.kill();
    await home.run('codex', 'app-server', 'daemon', 'stop');
    await client.expectSessions();
    await codex.launch();
    await codex.ask('Touch three', shell('touch three'));
    const request = await client.expectRequests({ title: 'Run a command' });
    await client.answer(request, 'Deny and stop');
    await client.expectEnding('stopped');
    await client.expectOutcome(request, 'denied');
    expect(home.read('three')).toBeUndefined();
  });

  await test.step('no event repeats the answer to a question, which may be a secret', async () => {
    await enterPlanMode(codex);
    await codex.ask('Pick one', QUESTION);
    const replies = [{ picked: [], ownWords: 'hunter2' }];
    await client.answer(await client.expectRequests({ kind: 'question' }), 'Send answer', {
      replies,
    });
    await client.expectEnding();
    await expect.poll(() => JSON.stringify(client.events)).toMatch(/Pick one.*Turn finished/);
    expect(codex.scripts.lastRequest).toContain('hunter2');
    expect(JSON.stringify(client.events)).not.toContain('hunter2');
  });
});

test('Codex is answered from the popup', async ({ codex, home, extension }) => {
  await pairExtension(extension, await home.setUp());
  await codex.launch();
  await answerFromPopup(extension, codex, {
    command: shell,
    edit: [patch('*** Update File: greeting.txt', '@@', '-hello', '+goodbye')],
    question: QUESTION,
    beforeQuestion: () => enterPlanMode(codex),
  });
});
