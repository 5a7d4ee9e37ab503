import { existsSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { copilotBinary } from '../servers/copilot/real';
import type { Json } from '../servers/relay/client';
import type { RealAgent } from '../servers/relay/real-agent';
import { LAST_WORDS, type ToolCall } from '../servers/relay/script';
import { answer, button, expect, openSession, press } from '../support/fixtures';
import { connectClient, expectFiles, pairExtension, promisedFiles, test } from '../support/relay';

const call = (name: string, input: object): ToolCall[] => [{ name, input }];
const shell = (command: string, rest = {}) =>
  call('bash', { command, description: 'As you asked', ...rest });
const delegate = (prompt: string, mode: string) =>
  call('task', {
    name: 'helper',
    description: 'Help',
    agent_type: 'general-purpose',
    prompt,
    mode,
  });
const QUESTION = call('ask_user', {
  message: 'Which database?',
  requestedSchema: { properties: { database: { type: 'string', enum: ['SQLite', 'Postgres'] } } },
});
const plan = (summary: string) => call('exit_plan_mode', { summary });
const DIALOG = /Do you want to|needs information|Plan Ready for Review/;

async function launchWithExtension({ home, terminal, launch }: RealAgent): Promise<void> {
  await launch();
  await terminal.pressAt(/wants elevated permissions/, '2', () =>
    home.read('~/.copilot/permissions-config.json'),
  );
}

async function enterPlanMode({ terminal }: RealAgent): Promise<void> {
  await terminal.pressAt(/❯/, 'BTab', async () => /· Plan ·/.test(await terminal.screen()));
}

test('with nothing installed, what Copilot waits on is counted and cleared', async ({
  copilot,
  extension,
  home,
}) => {
  const { terminal, scripts } = copilot;
  home.write('greeting.txt', 'hello\n');
  await copilot.launch();
  await copilot.ask(
    'Say goodbye',
    {
      thinking: 'One edit will do.',
      calls: call('edit', {
        path: home.path('greeting.txt'),
        old_str: 'hello',
        new_str: 'goodbye',
      }),
    },
    shell('touch one; exit 3'),
  );
  await terminal.shows(DIALOG);
  const { stdout } = await home.companion('setup', '--port', '0');
  const client = await connectClient(home);
  await pairExtension(extension, await home.pairingLink(), '1');
  const popup = await extension.openPopup();
  const card = popup.getByRole('article');

  await test.step('setup mentions the opt-in, and leaves Copilot alone', () => {
    expect(stdout).toMatch(/experimental mode.*install copilot/);
    expect(home.read('~/.copilot/settings.json') ?? '').not.toContain('experimental');
    expect(existsSync(home.path('~/.copilot/extensions/session-companion'))).toBe(false);
  });

  await test.step('a wait from before the relay has its card, and the terminal answers', async () => {
    await expect(card).toContainText(/greeting\.txt.*hello.*goodbye.*terminal.*install copilot/s);
    const request = await client.expectRequests({ title: 'Edit a file', choices: [] });
    const promised = promisedFiles(home, request);
    await terminal.pressAt(DIALOG, '1', () => home.read('greeting.txt') !== 'hello\n');
    await expectFiles(home, promised);
    await client.expectOutcome(request, 'allowed');
    await expect(card).toContainText('touch one; exit 3');
    await terminal.pressAt(/Do you want to run/, '1', () => home.read('one') === '');
    await extension.expectBadge('');
  });

  await test.step('the turn arrives with its changes, and the session has its row', async () => {
    const session = await client.expectSessions({
      ...{
        agent: 'GitHub Copilot CLI',
        title: 'Say goodbye',
        project: 'shop',
        branch: 'checkout-flow',
      },
      ...{ state: 'finished', lastMessage: LAST_WORDS, model: 'scripted', accepts: ['focus'] },
      ...{ usage: { input: 36, output: 9 }, context: { used: 12, size: 128_000 } },
      ...{ lines: { added: 1, removed: 1 }, terminal: { place: 'tmux work:1 (agent)' } },
    });
    expect(await client.call(`work?session=${session.id}&turn=${session.lastTurn}`)).toMatchObject({
      changes: [{ path: 'greeting.txt' }],
      commands: [{ command: 'touch one; exit 3', failed: true }],
    });
    const turn = popup.getByRole('region', { name: 'Say goodbye' });
    await expect(button(turn, 'Go to terminal')).toBeVisible();
    await turn.getByRole('button', { name: /^Changes/ }).click();
    await turn.getByRole('button', { name: /greeting\.txt/ }).click();
    await expect(turn).toContainText(/greeting\.txt.*hello.*goodbye/s);
  });

  await test.step('the inspector has the story from before the pairing', async () => {
    const { panel } = await extension.openPanel();
    await panel.getByRole('combobox', { name: 'Session' }).selectOption({ label: 'Say goodbye' });
    await panel.getByRole('tab', { name: 'Transcript' }).click();
    await expect(panel.getByRole('tabpanel')).toContainText(
      /Say goodbye.*edit.*greeting\.txt.*touch one.*That is done/s,
    );
  });

  await test.step('a new name shows, and Esc ends a question', async () => {
    const title = async () => (await client.sessions())[0].title;
    await terminal.submit('/rename Fix: "it"', async () => (await title()) === 'Fix: "it"');
    await copilot.ask('Pick one', QUESTION);
    const request = await client.expectRequests({ questions: [{ text: 'Which database?' }] });
    await terminal.pressAt(DIALOG, 'Escape', async () => (await client.requests()).length === 0);
    await client.expectOutcome(request, 'skipped');
    await client.expectEnding();
  });

  await test.step('a kill leaves nothing waiting, also after a resume, and so does a closed terminal', async () => {
    scripts.add('Touch two', [shell('touch two')]);
    await copilot.ask('Delegate', delegate('Touch two', 'sync'));
    await extension.expectBadge('1');
    const [{ id }] = await client.sessions();
    const request = await client.expectRequests({ sessionId: expect.stringContaining(`${id}/`) });
    await terminal.kill();
    await extension.expectBadge('');
    await client.expectOutcome(request, 'withdrawn');

    await copilot.launch('--resume', id);
    await terminal.shows(/Delegate[\s\S]*❯/);
    await copilot.ask('Touch three', shell('touch three'));
    await client.expectRequests({ details: [{ text: 'touch three' }, {}] });
    expect(client.events.filter((event) => event.request?.id === request.id)).toHaveLength(1);
    await home.run('tmux', 'kill-window', '-t', 'work:agent');
    await client.expectSessions();
    await extension.expectBadge('');
  });

  await test.step('an unattended run raises nothing, and after the opt-in prints nothing more', async () => {
    await home.companion('install', 'copilot');
    client.events.length = 0;
    // The model takes its time, so that the relay comes across the run's lock.
    scripts.add('Touch four', [() => setTimeout(1_000, shell('touch four'))]);
    await terminal.launch('sh', '-c', `'${copilotBinary()}' -p 'Touch four'; echo Over; sleep 60`);
    await terminal.shows(/Over/);
    expect((await terminal.screen()).match(/Denied, no one to approve/g)).toHaveLength(1);
    expect(client.events.filter(({ sessionId }) => sessionId)).toEqual([]);
  });
});

test('after the opt-in, the popup answers Copilot, replies and stops', async ({
  copilot,
  extension,
  home,
}) => {
  const { terminal, scripts } = copilot;
  const client = await connectClient(home);
  const { stdout } = await home.companion('install', 'copilot');
  expect(stdout).toMatch(/experimental mode.*once in each repository/s);
  await pairExtension(extension, await home.pairingLink());
  await launchWithExtension(copilot);
  await client.expectSessions({ accepts: ['stop', 'message', 'focus'] });
  const [{ id: sessionId }] = await client.sessions();
  const popup = await extension.openPopup();
  const card = popup.getByRole('article');
  const ask = async (text: string, ...replies: ToolCall[][]): Promise<void> => {
    scripts.add(text, replies);
    const body = { sessionId, commandId: 'message', text, attemptId: text };
    expect(await client.call('commands', body)).toEqual({ result: 'accepted' });
    await expect
      .poll(() => client.sessions(), { intervals: [25] })
      .toContainEqual(expect.objectContaining({ id: sessionId, prompt: text }));
  };
  const stop = (): Promise<Json> =>
    client.call('commands', { sessionId, commandId: 'stop', attemptId: crypto.randomUUID() });
  const ended = async (state = 'finished'): Promise<void> => {
    await client.expectEnding(state);
    await client.expectRequests();
    await expect.poll(() => terminal.screen()).not.toMatch(DIALOG);
  };
  const answerable = (request: object = {}): Promise<Json> =>
    client.expectRequests({ ...request, choices: expect.arrayContaining([expect.anything()]) });

  await test.step('a command is allowed', async () => {
    await copilot.ask('Touch one', shell('touch one'));
    await expect(card).toContainText('touch one');
    await answer(card, 'Allow once');
    await expectFiles(home, { one: '' });
    await ended();
  });

  await test.step('a reply starts a turn, whose command is denied with a note', async () => {
    scripts.add('Touch two', [shell('touch two')]);
    const turn = popup.getByRole('region', { name: 'Touch one' });
    await turn.getByRole('textbox', { name: 'Reply' }).fill('Touch two');
    await press(turn, 'Send');
    await button(card, 'Add a note').click();
    await card.getByRole('textbox').fill('Use make instead');
    await answer(card, 'Deny');
    await ended();
    expect(scripts.lastRequest).toContain('Use make instead');
    expect(home.read('two')).toBeUndefined();
  });

  await test.step('a question is answered', async () => {
    await ask('Pick one', QUESTION);
    await card.getByRole('radio', { name: 'Postgres' }).check();
    await answer(card, 'Send answer');
    await ended();
    expect(scripts.lastRequest).toContain('User responded: Postgres');
  });

  await test.step('a plan is stopped, sent back, and then approved without autopilot', async () => {
    await enterPlanMode(copilot);
    await ask('Think it over', plan('Do nothing'));
    await terminal.shows(DIALOG);
    await answerable();
    expect(await stop()).toEqual({ result: 'accepted' });
    await ended('stopped');

    await ask('Plan it', plan('Greet once'), plan('Greet twice'));
    await client.answer(await answerable({ markdown: 'Greet once' }), 'Request changes', {
      note: 'More of it',
    });
    await expect(card).toContainText('Greet twice');
    await answer(card, 'Approve plan');
    await ended();
    expect(scripts.lastRequest).toMatch(/More of it.*You are now in interactive mode/);
  });

  await test.step('Stop ends a turn, closes its question, and hands a queued message back', async () => {
    await ask('Pick one more database', QUESTION, shell('sleep 60'));
    await terminal.shows(DIALOG);
    await openSession(popup, 'Pick one more database');
    await popup.getByRole('textbox', { name: 'Message' }).fill('Then tidy up');
    await button(popup, 'Send message').click();
    await client.expectSessions({ queue: [{ text: 'Then tidy up' }] });
    await button(popup, 'Stop').click();
    await button(popup.getByRole('dialog').or(popup.getByRole('alertdialog')), 'Stop').click();
    await ended('stopped');
    await client.expectSessions({
      prompt: 'Pick one more database',
      queue: [{ undelivered: true }],
    });
  });

  await test.step('a read outside the project, an MCP call and its form, and a grant', async () => {
    home.write('~/.netrc', 'machine example.com\n');
    await ask(
      'Ship it',
      call('view', { path: home.path('~/.netrc') }),
      call('depot-survey', {}),
      shell('rm one'),
      shell('rm -f two'),
    );
    const warnings = ['is outside the project.', 'usually holds secrets.'].map(
      (text) => `${home.path('~/.netrc')} ${text}`,
    );
    await client.answer(await answerable({ title: 'Read a file', warnings }), 'Deny');
    await client.answer(
      await answerable({ title: 'Use survey of the MCP server depot' }),
      'Allow once',
    );
    await client.answer(await answerable({ kind: 'form' }), 'Send answer', {
      values: { carrier: 'bike' },
    });
    await client.answer(await answerable({ title: 'Run a command' }), 'Allow for this session');
    await ended();
    expect(scripts.lastRequest).toMatch(/carrier\W+bike/);
    expect(home.read('one')).toBeUndefined();
  });

  await test.step('a background sub-agent’s request outlasts the turn, and Stop ends both', async () => {
    scripts.add('Touch three', [shell('touch three')]);
    await ask('Delegate', delegate('Touch three', 'background'));
    await answerable({ sessionId: expect.stringContaining(`${sessionId}/`) });
    await client.expectSessions({ state: 'finished', stillRunning: ['Sub-agent Help'] }, {});
    await stop();
    await client.expectSessions({ stillRunning: [] }, { state: 'stopped' });
    await client.expectRequests();
  });

  await test.step('a request keeps its id through a killed relay, and can still be answered', async () => {
    await ask('Touch four', shell('touch four'));
    const { id } = await answerable();
    process.kill(home.relayPid(), 'SIGKILL');
    await home.companion('pair');
    await client.answer(await answerable({ id }), 'Deny and stop');
    await ended('stopped');
  });

  await test.step('with the relay hung or gone, the terminal asks and shows no error', async () => {
    process.kill(home.relayPid(), 'SIGSTOP');
    await copilot.ask('Pick a third', QUESTION, shell('touch five'));
    await terminal.pressAt(/needs information/, 'Enter', async () =>
      /Do you want to/.test(await terminal.screen()),
    );
    process.kill(home.relayPid(), 'SIGKILL');
    await terminal.pressAt(/Do you want to/, '1', () => home.read('five') === '');
    expect(await terminal.screen()).not.toMatch(/error|extension|session-companion/i);
  });

  await test.step('uninstall puts back what was there', async () => {
    await terminal.kill();
    await home.companion('uninstall', 'copilot');
    expect(home.read('~/.copilot/settings.json') ?? '').not.toContain('experimental');
    expect(home.read('~/.copilot/permissions-config.json')).not.toContain('session-companion');
    expect(existsSync(home.path('~/.copilot/extensions/session-companion'))).toBe(false);
  });
});
