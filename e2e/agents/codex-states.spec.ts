import {
  askAside,
  call,
  DIALOG,
  delegate,
  escalated,
  patch,
  run,
  SLEEP,
} from '../servers/codex/calls';
import type { Json } from '../servers/relay/client';
import { LAST_WORDS } from '../servers/relay/script';
import { expect } from '../support/fixtures';
import { connectClient, expectFiles, test } from '../support/relay';

const gate = (name: string) => `touch ${name}.began; until [ -f ${name}.go ]; do sleep 0.1; done`;
const plan = (text: string) => ({ text: `<proposed_plan>\n${text}\n</proposed_plan>` });

test('on its defaults, Codex’s row and cards say what its terminal does', async ({
  codex,
  home,
}) => {
  const { scripts, terminal } = codex;
  const client = await connectClient(home);
  await codex.launch();
  const { id } = await client.expectSessions({
    state: 'idle',
    terminal: { place: 'tmux work:1 (agent)', canFocus: true },
  });
  const command = (commandId: string, text?: string) =>
    client.call('commands', { sessionId: id, commandId, text, attemptId: `${commandId} ${text}` });
  const readRow = async () => (await client.sessions()).find((one) => one.id === id);
  const expectRow = (row: object) => expect.poll(readRow, { intervals: [25] }).toMatchObject(row);
  const restart = async () => {
    await home.companion('stop');
    await home.pairingLink();
    await client.listen();
  };

  await test.step('a failed turn gives its reason, and a retry its cause', async () => {
    await codex.ask('hi', 400);
    await expectRow({ state: 'failed', error: 'No such model', title: 'hi' });
    let isDown = true;
    await codex.ask('Try the server once more', () => (isDown ? 500 : { text: 'Back.' }));
    await expectRow({ state: 'retrying', error: expect.stringMatching(/Reconnecting.*: \w+/) });
    isDown = false;
    await expectRow({ state: 'finished', title: 'Try the server once more' });
  });

  await test.step('a turn’s work holds its sub-agent’s, also after a restart of the relay', async () => {
    home.write('cart.ts', 'one\ntwo\n');
    scripts.add('Write notes', [patch('*** Add File: notes.md', '+a', '+b')]);
    await codex.ask(
      'Mend the cart',
      patch('*** Update File: cart.ts', '@@', '-two', '+2'),
      run('ls missing'),
      delegate('Write notes'),
    );
    await client.expectSessions({ state: 'finished' }, { state: 'finished', parentId: id });
    const { lastTurn, turnEndedAt } = await readRow();
    await restart();
    const parent = await readRow();
    expect(parent).toMatchObject({ lastTurn, prompt: 'Mend the cart', lastMessage: LAST_WORDS });
    expect(Math.abs(parent.turnEndedAt - turnEndedAt)).toBeLessThan(1_000);
    expect(await client.call(`work?session=${id}&turn=${lastTurn}`)).toMatchObject({
      changes: [
        { path: 'cart.ts', patch: expect.stringContaining('-two\n+2') },
        { path: 'notes.md', after: 'a\nb\n' },
      ],
      commands: [{ command: 'ls missing', failed: true }],
    });
    await expectRow({
      ...{ model: expect.stringMatching(/^gpt-/), lines: { added: 1, removed: 1 } },
      ...{ context: { used: 15, size: expect.any(Number) }, usage: { input: 60, output: 15 } },
    });
  });

  await test.step('`!`, /compact and /recap are no turns, and make no row', async () => {
    const before = await client.sessions();
    await terminal.press('!');
    await terminal.submit('ls cart.ts', () => JSON.stringify(client.events).includes('byUser'));
    await client.expectStep({ byUser: true, output: 'cart.ts\n' });
    await expectRow({ state: 'finished' });
    await terminal.submit('/compact', () => JSON.stringify(client.events).includes('"phase","'));
    await client.expectStep({ kind: 'phase', action: 'whole' });
    await expectRow({ state: 'finished' });
    await terminal.submit('/recap', async () => /a recap/.test(await terminal.screen()));
    const lastTurns = (sessions: Json[]) => sessions.map((one) => [one.id, one.lastTurn]);
    expect(lastTurns(await client.sessions())).toEqual(lastTurns(before));
  });

  await test.step('a command that outlives its turn is shown as running, and then with its result', async () => {
    await codex.ask('Serve', run(`${gate('serve')}; echo served`, { yield_time_ms: 250 }));
    await expectRow({ state: 'finished', stillRunning: [`${gate('serve')}; echo served`] });
  });

  await test.step('a stop ends its own turn’s command, and hands back an unread message', async () => {
    const loop = 'while :; do echo >> beats; sleep 0.1; done';
    // A message ends the wait for a script, but not for a plain call.
    scripts.add('Loop', [call('exec_command', { cmd: loop, yield_time_ms: 30_000 })]);
    expect(await command('message', 'Loop')).toMatchObject({ result: 'accepted' });
    await expect.poll(() => home.read('beats')).toBeTruthy();
    await restart();
    await expectRow({ state: 'running', activity: `in shell: ${loop}` });
    for (const _ of [1, 2]) await command('message', 'Use port 9000');
    await expectRow({ queue: [{ text: 'Use port 9000', undelivered: false }] });
    expect(await command('stop')).toMatchObject({ result: 'accepted' });
    await expectRow({
      state: 'stopped',
      queue: [{ text: 'Use port 9000', undelivered: true }],
      stillRunning: [expect.stringContaining('served')],
    });
    // Codex reports a killed command's exit code sometimes as -1 and sometimes as 137.
    await client.expectStep({
      text: expect.stringContaining('beats'),
      exitCode: expect.any(Number),
    });
    home.write('serve.go', '');
    await client.expectStep({ output: 'served\n', exitCode: 0 });
    await expectRow({ state: 'stopped', stillRunning: [] });
  });

  await test.step('a question outlasts its turn and a restart, and the model hears the answer', async () => {
    await codex.ask('Store it', askAside('Which database?'));
    const request = await client.expectRequests({ questions: [{ text: 'Which database?' }] });
    await expectRow({ state: 'finished', queue: [] });
    await restart();
    expect(await client.requests()).toEqual([request]);
    await client.answer(request, 'Send answer', {
      replies: [{ picked: ['Postgres'], ownWords: '' }],
    });
    await expect.poll(() => scripts.lastRequest).toMatch(/answer\W+Postgres/);
    await expectRow({ state: 'finished', prompt: 'Which database? Postgres' });
    await client.expectRequests();
  });

  await test.step('a question that the terminal answers ends here', async () => {
    await codex.ask('Cache it', askAside('Which cache?'), SLEEP);
    const request = await client.expectRequests({ kind: 'question' });
    await terminal.pressAt(/1 question/, 'S-Left', async () =>
      /1\. SQLite/.test(await terminal.screen()),
    );
    await terminal.pressAt(
      /1\. SQLite/,
      'Enter',
      async () => (await client.requests()).length === 0,
    );
    await client.expectOutcome(request, 'answered');
    await expectRow({ state: 'finished' });
  });

  await test.step('a plan is counted, and only a yes leaves Plan mode', async () => {
    const isPlanning = async () => / {4}Plan mode/.test(await terminal.screen());
    await expect.poll(() => terminal.screen()).not.toContain('to interrupt)');
    await terminal.submit('/plan', isPlanning);
    scripts.add('Keep the API', [plan('# Second')]);
    scripts.add('Implement the plan.', [run('touch built')]);
    await codex.ask('Plan it', plan('# First'));
    const first = await client.expectRequests({ kind: 'plan', markdown: '# First\n' });
    await client.answer(first, 'Request changes', { note: 'Keep the API' });
    await client.answer(await client.expectRequests({ markdown: '# Second\n' }), 'Approve plan');
    await expectFiles(home, { built: '' });
    const modes = scripts.lastRequest.match(/# (Collaboration Mode: Default|Plan Mode)/g);
    expect(modes?.at(-1)).toContain('Default');
    await expectRow({ state: 'finished' });
    await terminal.pressAt(
      /this plan\?/,
      'Escape',
      async () => !/this plan\?/.test(await terminal.screen()),
    );

    await terminal.submit('/plan', isPlanning);
    await codex.ask('Plan more', plan('# Third'));
    const third = await client.expectRequests({ markdown: '# Third\n' });
    await terminal.pressAt(
      /clear context/,
      '2',
      async () => (await client.requests()).length === 0,
    );
    await client.expectOutcome(third, 'approved');
  });
});

test('a Codex outside the daemon is listed with the reason, in whichever profile', async ({
  codex,
  home,
}) => {
  const profile = home.path('~/work-codex');
  await home.run('mv', home.path('~/.codex'), profile);
  home.env.CODEX_HOME = profile;
  home.write('~/work-codex/work.config.toml', '');
  const client = await connectClient(home);
  await home.companion('stop');
  await codex.launch('-p', 'work');
  delete home.env.CODEX_HOME;
  await home.pairingLink();

  await codex.ask('Touch one', escalated('touch one'));
  await codex.terminal.shows(DIALOG);
  await client.expectSessions({
    ...{ state: 'running', prompt: 'Touch one', accepts: ['focus'] },
    facts: { 'Watch only': 'It was started with “-p”.' },
  });
  const problems = async () => (await client.call('state')).problems;
  expect(await problems()).toEqual([expect.stringMatching(/shop was started with “-p”/)]);
  expect((await home.companion('status')).stdout).toMatch(
    /Codex: .*shop, which was started with “-p”/,
  );

  await codex.terminal.pressAt(DIALOG, 'y', () => home.read('one') === '');
  const { id, lastTurn } = await client.expectSessions({ state: 'finished' });
  expect(await problems()).toEqual([]);
  const { commands } = await client.call(`work?session=${id}&turn=${lastTurn}`);
  expect(commands).toEqual([{ command: 'touch one', failed: false }]);
  await codex.terminal.kill();
  await client.expectSessions();
});
