import { readdirSync } from 'node:fs';
import { bash, call, DIALOG, delegate, gate, planning } from '../servers/claude-code/calls';
import { MANUAL_MODE } from '../servers/claude-code/real';
import type { Json, RelayClient } from '../servers/relay/client';
import type { Home } from '../servers/relay/home';
import type { RealAgent } from '../servers/relay/real-agent';
import { LAST_WORDS } from '../servers/relay/script';
import { serve } from '../servers/serve';
import { answer, expect, needs } from '../support/fixtures';
import { connectClient, expectFiles, pairExtension, test } from '../support/relay';

const BACKGROUND = { run_in_background: true };

async function start(claude: RealAgent, ...args: string[]): Promise<RelayClient> {
  const client = await connectClient(claude.home);
  await claude.launch(...args);
  return client;
}

/** The endings that the first session has reported since the last call. */
function takeEndings(client: RelayClient): string[] {
  return client.events
    .splice(0)
    .filter(({ sessionId }) => !sessionId?.includes('/'))
    .flatMap(({ steps = [] }) => steps)
    .flatMap(({ kind, ending }: Json) => (kind === 'turn' && ending) || []);
}

function commitOnce(home: Home) {
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return home.run('git', ...author, 'commit', '--allow-empty', '-m', 'Start');
}

function ownHook(event: string, command: string): object {
  return { hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } };
}

test('a session’s row says what Claude Code’s terminal does', async ({ claude, home }) => {
  const { terminal, scripts } = claude;
  const veto = `[ -f veto ] && rm veto && echo '{"decision":"block","reason":"Run the checks"}'; exit 0`;
  home.write('~/.claude/settings.json', ownHook('Stop', veto));
  await commitOnce(home);
  const client = await start(claude);
  const began = (name: string) => expectFiles(home, { [`${name}.began`]: '' });
  const isIn = (state: string) => async () => (await client.sessions())[0].state === state;

  await test.step('a vetoed stop is no end, and the title follows the work', async () => {
    await claude.ask('hi');
    await client.expectSessions({ state: 'finished', title: 'hi' });
    takeEndings(client);
    home.write('veto', '');
    await claude.ask('Mend the cart and its tests', { text: 'Done.' }, bash(gate('checks')));
    await began('checks');
    await client.expectSessions({
      ...{ state: 'running', title: 'Mend the cart and its tests' },
      activity: expect.stringContaining('checks.began'),
    });
    home.write('checks.go', '');
    await client.expectSessions({
      ...{ state: 'finished', lastMessage: LAST_WORDS, model: expect.stringMatching(/^claude-/) },
      context: { used: 15, size: expect.any(Number) },
      usage: { input: 48, output: 12, cost: expect.any(Number) },
    });
    expect(takeEndings(client)).toEqual(['finished']);
  });

  await test.step('what auto mode refuses is named, with the reason', async () => {
    const [push] = bash('git push --force');
    await claude.ask('Push it', [{ ...push, flagged: 'It rewrites history' }]);
    await client.expectSessions({
      state: 'finished',
      facts: { 'Refused by auto mode': 'Bash: git push --force: It rewrites history' },
    });
    expect(client.events.map(({ summary }) => summary).join()).toContain('Auto mode refused');
  });

  await test.step('Esc stops a turn while a command runs in the background', async () => {
    await claude.ask('Run two', bash(gate('back'), BACKGROUND), bash(gate('front')));
    await began('front');
    const [{ id: sessionId }] = await client.sessions();
    const reply = { sessionId, commandId: 'message', text: 'Then tidy up', attemptId: 'one' };
    expect(await client.call('commands', reply)).toEqual({ result: 'accepted' });
    await terminal.pressAt(/front\.began/, 'Escape', isIn('stopped'));
    await client.expectSessions({ stillRunning: [expect.any(String)] });
    takeEndings(client);
    home.write('back.go', '');
    // The turn that the command's end starts is not the person's, so their text stays.
    const queue = [{ text: reply.text, undelivered: true }];
    await client.expectSessions({ state: 'finished', stillRunning: [], queue });
    expect(takeEndings(client)).toEqual(['finished']);
  });

  await test.step('the person’s own command, and a compaction, read as running', async () => {
    await terminal.press('!');
    await terminal.submit(gate('own'), isIn('running'));
    home.write('own.go', '');
    await client.expectEnding();
    const { lastTurn } = (await client.sessions())[0];
    client.events.length = 0;
    await terminal.submit('/compact', () =>
      client.events.some(({ summary }) => summary === 'Compaction'),
    );
    await client.expectSessions({ state: 'finished', lastTurn });
    expect(client.events.map(({ session }) => session?.state)).toContain('running');
    expect(takeEndings(client)).toEqual([]);
  });

  await test.step('a sub-agent outlives /clear, and /resume brings the old conversation back', async () => {
    scripts.add('Wait for it', [bash(gate('helper')), call('SubagentHandback', { message: 'Ok' })]);
    await claude.ask('Delegate', delegate('Wait for it'));
    await began('helper');
    const old = await client.expectSessions({ stillRunning: ['Helper'] }, { state: 'running' });
    const hasOld = async () => (await client.sessions()).some(({ id }) => id === old.id);
    await terminal.submit('/clear', async () => !(await hasOld()));
    const [helper, fresh] = await client.sessions();
    expect(helper).toMatchObject({ parentId: fresh.id, state: 'running' });
    expect(fresh).toMatchObject({ state: 'idle' });
    home.write('helper.go', '');
    await client.expectSessions({ state: 'finished' }, { state: 'finished' });
    await terminal.submit(`/resume ${old.id}`, hasOld);
    await client.expectSessions({
      id: old.id,
      state: 'idle',
      title: 'Mend the cart and its tests',
    });
  });

  await test.step('a relay that restarts knows the last turn', async () => {
    await claude.ask('Once more');
    const { lastTurn } = await client.expectSessions({ state: 'finished' });
    await home.companion('stop');
    await home.companion('pair');
    expect(await client.sessions()).toMatchObject([
      { state: 'finished', lastTurn, prompt: 'Once more', lastMessage: LAST_WORDS },
    ]);
  });
});

test('Claude Code takes a reply and a stop, and tells what a turn changed', async ({
  claude,
  home,
}) => {
  const { terminal, scripts } = claude;
  const client = await start(claude);
  const session = await client.expectSessions({ accepts: expect.arrayContaining(['message']) });
  const command = (commandId: string, text?: string, attemptId = crypto.randomUUID()) =>
    client.call('commands', { sessionId: session.id, commandId, text, attemptId });
  const ACCEPTED = { result: 'accepted' };

  await test.step('a reply arrives once, as it was typed, and leaves the draft alone', async () => {
    await terminal.press('-l', 'half a dra');
    await terminal.shows(/half a dra/);
    const text = 'Two lines,\n!from @outside ✓';
    const file_path = home.path('cart.ts');
    home.write(file_path, 'one\ntwo\n');
    scripts.add('Write notes', [
      call('Write', { file_path: home.path('notes.md'), content: 'Notes\n' }),
      call('SubagentHandback', { message: 'Written' }),
    ]);
    scripts.add(text, [
      call('Read', { file_path }),
      call('Edit', { file_path, old_string: 'two', new_string: '2' }),
      bash('exit 3'),
      delegate('Write notes'),
    ]);
    const attemptId = crypto.randomUUID();
    for (const _ of [1, 2]) expect(await command('message', text, attemptId)).toEqual(ACCEPTED);
    await client.expectSessions(
      { state: 'finished', stillRunning: [], prompt: text, lines: { added: 2, removed: 1 } },
      { state: 'finished' },
    );
    expect(
      client.events.filter(({ type, sessionId }) => type === 'prompt' && sessionId === session.id),
    ).toHaveLength(1);
    expect(scripts.lastRequest).not.toContain('half a dra');
    expect(await terminal.screen()).toContain('half a dra');
    await terminal.press('C-u');
  });

  await test.step('the turn’s work holds the sub-agent’s too', async () => {
    const { lastTurn } = (await client.sessions())[0];
    expect(await client.call(`work?session=${session.id}&turn=${lastTurn}`)).toMatchObject({
      changes: [
        { path: 'cart.ts', patch: expect.stringContaining(' one\n-two\n+2') },
        { path: 'notes.md', before: null, after: 'Notes\n' },
      ],
      commands: [{ command: 'exit 3', failed: true }],
    });
  });

  await test.step('a message waits for the turn’s end, and a leading slash stays text', async () => {
    await claude.ask('Wait', bash(gate('first')));
    await expectFiles(home, { 'first.began': '' });
    scripts.add('\u200b/clear is wrong', []);
    expect(await command('message', '/clear is wrong')).toEqual(ACCEPTED);
    await client.expectSessions({ queue: [{ text: '/clear is wrong' }] }, {});
    home.write('first.go', '');
    await expect.poll(() => scripts.hasSeen('\u200b/clear is wrong')).toBe(true);
    await client.expectSessions({ id: session.id, state: 'finished', queue: [] }, {});
  });

  await test.step('a stop ends the command, hands a waiting message back and wakes nobody', async () => {
    await claude.ask('Wait again', bash(`echo $$ > pid; ${gate('second')}`));
    await expectFiles(home, { 'second.began': '' });
    await command('message', 'Too late');
    takeEndings(client);
    expect(await command('stop')).toEqual(ACCEPTED);
    await client.expectSessions({ state: 'stopped', queue: [{ undelivered: true }] }, {});
    await expect
      .poll(async () => (await home.run('ps', '-p', home.read('pid')?.trim() ?? '')).code)
      .toBe(1);
    await claude.ask('Go on');
    await client.expectEnding();
    expect(takeEndings(client)).toEqual(['stopped', 'finished']);
    expect(scripts.lastRequest).not.toContain('Too late');
  });
});

test('a plan in auto mode is approved from the popup as it is on disk, and auto mode returns', async ({
  claude,
  home,
  extension,
}) => {
  await pairExtension(extension, await home.setUp());
  await claude.launch();
  await claude.ask(
    'Plan it',
    ...planning('# Greet\n'),
    call('ExitPlanMode', {}),
    bash('git tag done'),
  );
  await extension.expectBadge('1');
  const card = (await extension.openPopup()).getByRole('article');
  await expect(card).toContainText('Greet');
  const [file] = readdirSync(home.path('~/.claude/plans'));
  home.write(`~/.claude/plans/${file}`, '# Greet\n\nThen wave.\n');
  await expect(card).toContainText('Then wave.');
  await answer(card, 'Approve plan');
  await expect.poll(() => claude.scripts.endedTurns).toBe(1);
  expect(claude.scripts.lastRequest).toContain('Then wave.');
  await claude.terminal.shows(/auto mode on/);
});

test('Claude Code’s own dialogs count, and a menu of the person’s does not', async ({
  claude,
  home,
}) => {
  needs('bwrap', 'socat');
  const { terminal, scripts } = claude;
  const mock = await serve({ handle: async () => new Response('Hello') });
  const network = { allowedDomains: ['127.0.0.1'] };
  const sandbox = { enabled: true, enableWeakerNestedSandbox: true, network };
  home.write('~/.claude/settings.json', { sandbox });
  const client = await start(claude);
  const isClear = async () => (await client.requests()).length === 0;
  const inTerminal = { choices: [], unanswerable: 'Answer this in the terminal.' };

  await test.step('auto mode’s notice behind a gateway', async () => {
    scripts.judgesCalls = false;
    await claude.ask('Tag it', bash('git tag one', { dangerouslyDisableSandbox: true }));
    await client.expectRequests(inTerminal);
    await terminal.pressAt(/esc to cancel/, 'Escape', isClear);
    await expect.poll(async () => (await client.sessions())[0].state).not.toBe('running');
  });

  await test.step('the sandbox’s question after a turn', async () => {
    await terminal.submit('/exit', async () => (await client.sessions()).length === 0);
    await terminal.kill();
    await claude.launch('--allowedTools', 'Bash', ...MANUAL_MODE);
    const url = mock.url.replace('127.0.0.1', '127.0.0.2');
    await claude.ask('Fetch it', bash(`curl -s --noproxy '' ${url}`));
    await client.expectRequests({
      ...inTerminal,
      details: [{ text: expect.stringMatching(/network/) }],
    });
    await terminal.pressAt(/ctrl\+x d deny/, 'C-x', () => true);
    await terminal.pressAt(/session · d deny/, 'd', isClear);
    await terminal.shows(/Blocked 127/);
  });

  await test.step('a menu', async () => {
    client.events.length = 0;
    await terminal.submit('/model', async () => /Select model/i.test(await terminal.screen()));
    const { id: sessionId } = (await client.sessions())[0];
    const reply = { sessionId, commandId: 'message', text: 'Hi', attemptId: 'one' };
    await expect
      .poll(() => home.read(`~/.claude/sessions/${statusFile()}`))
      .toContain('dialog open');
    expect((await client.call('commands', reply)).message).toContain('has a dialog open');
    expect(await client.requests()).toEqual([]);
  });
  await mock.close();

  function statusFile() {
    return readdirSync(home.path('~/.claude/sessions')).find((file) =>
      home.read(`~/.claude/sessions/${file}`)?.includes('"waiting"'),
    );
  }
});

test('Claude Code is followed beside the user’s own hook, into a worktree and to a teammate', async ({
  claude,
  home,
}) => {
  const { terminal, scripts } = claude;
  const allow = { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } };
  const decide = `grep -q quick && echo '${JSON.stringify({ hookSpecificOutput: allow })}'; exit 0`;
  home.write('~/.claude/settings.json', ownHook('PermissionRequest', decide));
  home.env.CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS = '1';
  await commitOnce(home);
  const client = await start(claude, ...MANUAL_MODE, '--teammate-mode', 'tmux');

  await test.step('what the user’s hook allows raises no card', async () => {
    const names = [1, 2, 3, 4, 5].map((index) => `quick${index}`);
    await claude.ask('Run six', ...names.map((name) => bash(`touch ${name}`)), bash(gate('quick')));
    await expectFiles(home, { 'quick.began': '' });
    home.write('quick.go', '');
    await client.expectEnding();
    expect(client.events.filter(({ request }) => request)).toEqual([]);
  });

  await test.step('a teammate’s row runs while the teammate works', async () => {
    const mate = `<teammate-message teammate_id="team-lead">\nHelp out\n</teammate-message>`;
    // The teammate's pane gets its environment from the tmux server.
    for (const [name, value] of Object.entries(home.env))
      await home.run('tmux', 'set-environment', '-g', name, value);
    let finish = () => {};
    const finished = new Promise<void>((resolve) => {
      finish = resolve;
    });
    scripts.add(mate, [() => finished.then(() => ({ text: 'Helped.' }))]);
    await claude.ask('Team up', delegate('Help out', { name: 'mate' }));
    await client.expectSessions({ state: 'finished', stillRunning: [] }, { state: 'running' });
    finish();
    await client.expectSessions({}, { state: 'finished', lastMessage: 'Helped.' });
    await home.run('tmux', 'kill-pane', '-a', '-t', 'work:agent.0');
    await client.expectSessions({ state: 'finished' });
  });

  await test.step('in a worktree the branch follows, and so does a yes in the terminal', async () => {
    await claude.ask('Branch off', call('EnterWorktree', { name: 'side' }), bash('git tag side'));
    const request = await client.expectRequests({ title: 'Run a command' });
    await client.expectSessions({ branch: expect.stringContaining('side') });
    await terminal.pressAt(DIALOG, 'Enter', async () => (await client.requests()).length === 0);
    await client.expectOutcome(request, 'allowed');
    await client.expectSessions({ state: 'finished' });
  });
});
