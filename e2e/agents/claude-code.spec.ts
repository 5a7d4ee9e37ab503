import { symlinkSync } from 'node:fs';
import { bash, call, DIALOG, delegate, planning } from '../servers/claude-code/calls';
import { MANUAL_MODE } from '../servers/claude-code/real';
import type { Json, RelayClient } from '../servers/relay/client';
import type { RealAgent } from '../servers/relay/real-agent';
import { LAST_WORDS } from '../servers/relay/script';
import { expect } from '../support/fixtures';
import { connectClient, expectFiles, pairExtension, promisedFiles, test } from '../support/relay';
import { answerFromPopup } from '../support/relay-popup';

const QUESTION = call('AskUserQuestion', {
  questions: [
    {
      question: 'Which database?',
      header: 'Database',
      multiSelect: false,
      options: ['SQLite', 'Postgres'].map((label) => ({ label, description: `Use ${label}` })),
    },
  ],
});

const consequenceOf = (request: Json, label: string) =>
  request.choices.find((choice: Json) => choice.label === label).consequence;

async function start(claude: RealAgent): Promise<RelayClient> {
  const client = await connectClient(claude.home);
  await claude.launch(...MANUAL_MODE);
  return client;
}

test('each tool of Claude Code does what its card said', async ({ claude, home }) => {
  const client = await start(claude);
  const read = (file: string) => call('Read', { file_path: home.path(file) });
  const edit = (file: string, input: object) => [
    read(file),
    call('Edit', { file_path: home.path(file), ...input }),
  ];
  const write = (file: string) => call('Write', { file_path: home.path(file), content: 'new\n' });
  for (const file of ['a', 'b', 'c', 'd']) home.write(`${file}.txt`, 'one\ntwo\none\n');
  home.write('crlf.txt', 'say “one”\r\ntwo\r\n');
  home.write('mixed.txt', 'host = a\nport = 80\n\nhost = a\r\nport = 80\r\n');

  const changes = {
    'an edit': ['Edit a file', edit('a.txt', { old_string: 'two', new_string: '$& 2' })],
    'an edit everywhere': [
      'Edit a file',
      edit('b.txt', { old_string: 'one', new_string: '1', replace_all: true }),
    ],
    'a deleted line': ['Edit a file', edit('c.txt', { old_string: 'two', new_string: '' })],
    'a line among CRLF and curly quotes': [
      'Edit a file',
      edit('crlf.txt', { old_string: 'say "one"\ntwo', new_string: 'say "1"\nnew\ntwo' }),
    ],
    'an edit across mixed line endings': [
      'Edit a file',
      edit('mixed.txt', {
        old_string: 'host = a\nport = 80',
        new_string: 'host = b\nport = 81',
        replace_all: true,
      }),
    ],
    'a new file': ['Create a file', [write('new.txt')]],
    'a write over a file': ['Edit a file', [read('d.txt'), write('d.txt')]],
    'a write over CRLF': ['Edit a file', [read('crlf.txt'), write('crlf.txt')]],
    'a write outside': ['Create a file', [write('~/outside.txt')]],
  } as const;
  for (const [name, [title, replies]] of Object.entries(changes)) {
    await test.step(name, async () => {
      await claude.ask(`Make ${name}`, ...replies);
      const warnings = name.includes('outside')
        ? [expect.stringContaining('outside the project')]
        : [];
      const request = await client.expectRequests({ title, warnings });
      const promised = promisedFiles(home, request);
      expect(Object.keys(promised)).toHaveLength(1);
      await client.answer(request, 'Allow once');
      await expectFiles(home, promised);
      await client.expectEnding();
    });
  }

  await test.step('a cell of a notebook', async () => {
    const cells = [
      { id: 'load', cell_type: 'code', source: ['df = load()'], outputs: [], metadata: {} },
    ];
    home.write(
      'sales.ipynb',
      JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }),
    );
    const input = {
      notebook_path: home.path('sales.ipynb'),
      cell_id: 'load',
      new_source: 'df = 1',
    };
    await claude.ask('Change the cell', read('sales.ipynb'), call('NotebookEdit', input));
    const details = [{ before: 'df = load()\n', after: 'df = 1\n' }, { label: 'Cell' }];
    await client.answer(await client.expectRequests({ details }), 'Allow once');
    await client.expectEnding();
    expect(JSON.parse(home.read('sales.ipynb') ?? '').cells).toMatchObject([{ source: 'df = 1' }]);
  });

  await test.step('a read through a link', async () => {
    home.write('~/diary.txt', 'Dear diary');
    symlinkSync(home.path('~/diary.txt'), home.path('link.txt'));
    await claude.ask('Read it', read('link.txt'));
    const request = await client.expectRequests({ title: 'Read a file' });
    expect(request.warnings.join(' ')).toContain(`${home.path('~/diary.txt')} is outside`);
    await client.answer(request, 'Allow once');
    await client.expectEnding();
    expect(claude.scripts.lastRequest).toContain('Dear diary');
  });

  await test.step('an MCP tool, and its form', async () => {
    const path = home.path('saved.txt');
    await client.call('presence', { isLooking: true });
    await claude.ask(
      'Ship it',
      call('mcp__depot__save', { path, text: 'x' }),
      call('mcp__depot__survey', {}),
    );
    const details = [
      { label: 'path', text: path },
      { label: 'text', text: 'x' },
    ];
    await client.answer(
      await client.expectRequests({ title: 'Use save of the MCP server depot', details }),
      'Allow once',
    );
    await client.answer(
      await client.expectRequests({ title: 'Use survey of the MCP server depot' }),
      'Allow once',
    );
    const form = await client.expectRequests({ fields: [{ type: 'one-of' }, { type: 'number' }] });
    await client.answer(form, 'Send answer', { values: { carrier: 'bike', parcels: 2 } });
    await client.expectEnding();
    expect(home.read(path)).toBe('x');
    expect(claude.scripts.lastRequest).toMatch(/carrier\W+bike\W+parcels\W+2/);
  });

  await test.step('a command, always', async () => {
    await claude.ask('Add the remote', bash('git remote add up ../up'));
    const request = await client.expectRequests({
      details: [{ text: 'git remote add up ../up', isCommand: true }, { label: 'Reason' }],
    });
    await client.answer(request, 'Always allow');
    await client.expectEnding();
    const { allow } = JSON.parse(home.read('.claude/settings.local.json') ?? '').permissions;
    expect(consequenceOf(request, 'Always allow')).toBe(
      `Allows ${allow.join(' and ')} without asking, in every session of this project (saved in the project's .claude/settings.local.json).`,
    );
    expect(home.read('.git/config')).toContain('../up');
  });

  await test.step('a plan, sent back and then approved with the next mode', async () => {
    const exit = call('ExitPlanMode', {});
    await claude.ask(
      'Plan it',
      ...planning('# Greet\n'),
      exit,
      exit,
      write('planned.txt'),
      // The choices that switch to this mode say that it lets such commands through too.
      bash('touch f.txt'),
    );
    const plan = { kind: 'plan', markdown: '# Greet\n' };
    await client.answer(await client.expectRequests(plan), 'Request changes', {
      note: 'Add tests',
    });
    await client.answer(await client.expectRequests(plan), 'Approve and accept edits');
    await expectFiles(home, { 'planned.txt': 'new\n', 'f.txt': '' });
    await client.expectEnding();
    expect(claude.scripts.lastRequest).toContain('Add tests');
  });

  await test.step('a turn that fails', async () => {
    await claude.ask('Fail', 400);
    await client.expectSessions({
      state: 'failed',
      error: expect.stringContaining('No such model'),
    });
    expect((await client.sessions())[0].lastMessage).toBeUndefined();
  });
});

test('the terminal of Claude Code keeps the first word', async ({ claude, home }) => {
  const { terminal } = claude;
  const client = await start(claude);
  const isClear = async () => (await client.requests()).length === 0;

  await test.step('a yes clears the card while the command runs, and a late no is not sent', async () => {
    await claude.ask(
      'Run long',
      bash('touch began; until [ -f go ]; do sleep 0.1; done; touch ended'),
    );
    const request = await client.expectRequests({ title: 'Run a command' });
    await terminal.pressAt(DIALOG, 'Enter', () => home.read('began') === '');
    await client.expectRequests();
    await client.expectSessions({
      ...{
        agent: 'Claude Code',
        title: 'Run long',
        project: 'shop',
        branch: 'checkout-flow',
        state: 'running',
      },
      activity: expect.stringContaining('in Bash: touch began'),
      facts: { Folder: home.project },
      terminal: { place: 'tmux work:1 (agent)', canFocus: true },
    });
    const late = await client.call(`requests/${request.id}/answer`, { choiceId: 'deny' });
    expect(late.result).toBe('already-settled');
    home.write('go', '');
    await expectFiles(home, { ended: '' });
    await client.expectOutcome(request, 'allowed');
    await client.expectSessions({ state: 'finished', lastMessage: LAST_WORDS });
  });

  await test.step('Esc clears the card and stops the turn', async () => {
    await claude.ask('Touch one', bash('touch one'));
    const request = await client.expectRequests({});
    await terminal.pressAt(DIALOG, 'Escape', isClear);
    await client.expectOutcome(request, 'denied');
    await client.expectEnding('stopped');
  });

  await test.step('two reads wait together, and each ends with its own answer', async () => {
    const paths = ['~/first.txt', '~/second.txt'].map((file) => home.path(file));
    for (const path of paths) home.write(path, 'Text');
    await claude.ask(
      'Read both',
      paths.flatMap((file_path) => call('Read', { file_path })),
    );
    await client.expectRequests({ title: 'Read a file' }, { title: 'Read a file' });
    const both = await client.requests();
    await terminal.shows(DIALOG);
    const shown = /Read\(.*(first|second)\.txt\)\s+[^●]*Do you want/.exec(await terminal.screen());
    await terminal.pressAt(DIALOG, 'Enter', async () => (await client.requests()).length === 1);
    const [left] = await client.requests();
    expect(JSON.stringify(left)).not.toContain(`${shown?.[1]}.txt`);
    await client.answer(left, 'Deny');
    await client.expectEnding();
    for (const one of both)
      await client.expectOutcome(one, one.id === left.id ? 'denied' : 'allowed');
  });

  await test.step('a sub-agent’s dialog goes to the terminal while nobody is at the browser', async () => {
    claude.scripts.add('Touch zero', [bash('touch zero')]);
    await claude.ask('Delegate unwatched', delegate('Touch zero'));
    const request = await client.expectRequests({
      ...{ title: 'Run a command', choices: [], unanswerable: 'Answer this in the terminal.' },
    });
    await terminal.pressAt(DIALOG, 'Enter', () => home.read('zero') === '');
    await client.expectOutcome(request, 'allowed');
    await client.expectSessions({ state: 'finished', stillRunning: [] }, { state: 'finished' });
  });

  await test.step('a sub-agent is answered after its parent has stopped', async () => {
    await client.call('presence', { isLooking: true });
    claude.scripts.add('Touch two', [bash('touch two'), bash('touch three')]);
    await claude.ask('Delegate', delegate('Touch two'));
    const request = await client.expectRequests({ sessionId: expect.stringContaining('/') });
    const [parent] = await client.sessions();
    await client.expectSessions(
      { state: 'finished', stillRunning: ['Helper'] },
      {},
      { parentId: parent.id, title: 'Helper', state: 'running' },
    );
    await client.answer(request, 'Allow once');
    await expectFiles(home, { two: '' });
  });

  await test.step('a hung relay does not keep a sub-agent’s dialog from the terminal', async () => {
    await client.expectRequests({
      details: expect.arrayContaining([expect.objectContaining({ text: 'touch three' })]),
    });
    process.kill(home.relayPid(), 'SIGSTOP');
    await terminal.shows(DIALOG);
    process.kill(home.relayPid(), 'SIGCONT');
    await client.expectRequests({ choices: [], unanswerable: 'Answer this in the terminal.' });
    await terminal.pressAt(DIALOG, 'Enter', () => home.read('three') === '');
    await client.expectRequests();
    await client.expectSessions({ state: 'finished', stillRunning: [] }, {}, { state: 'finished' });
  });

  await test.step('a relay that is killed allows nothing, and the next one has the same request', async () => {
    await claude.ask('Touch four', bash('touch four'));
    const request = await client.expectRequests({ title: 'Run a command' });
    process.kill(home.relayPid(), 'SIGKILL');
    await home.companion('pair');
    expect(await client.requests()).toMatchObject([{ id: request.id }]);
    expect(home.read('four')).toBeUndefined();
    await client.answer(request, 'Allow once');
    await expectFiles(home, { four: '' });
    await client.expectEnding();
  });

  await test.step('a relay that was paused shows only what the terminal still asks', async () => {
    await client.listen();
    client.events.length = 0;
    process.kill(home.relayPid(), 'SIGSTOP');
    await claude.ask('Touch twice', bash('touch early'), bash('touch late'));
    await terminal.pressAt(/touch early.*Do you want/s, 'Enter', () => home.read('early') === '');
    await terminal.shows(/touch late.*Do you want/s);
    process.kill(home.relayPid(), 'SIGCONT');
    await client.answer(await client.expectRequests({ title: 'Run a command' }), 'Allow once');
    await expectFiles(home, { late: '' });
    await client.expectEnding();
    expect(client.events.filter(({ request }) => request)).toHaveLength(1);
  });

  await test.step('without a relay the terminal asks as usual', async () => {
    await home.companion('stop');
    await claude.ask('Touch five', bash('touch five'));
    await terminal.pressAt(DIALOG, 'Enter', () => home.read('five') === '');
    await terminal.shows(/Touch five.*· done/s);
    expect((await terminal.screen()).split('Touch five')[1]).not.toMatch(/hook|error/i);
  });

  await test.step('a terminal that is killed takes its request along', async () => {
    await home.companion('pair');
    await claude.ask('Touch six', bash('touch six'));
    await client.expectRequests({ title: 'Run a command' });
    await terminal.kill();
    await client.expectRequests();
    await client.expectSessions();
  });
});

test('Claude Code is answered from the popup', async ({ claude, home, extension }) => {
  await pairExtension(extension, await home.setUp());
  await claude.launch(...MANUAL_MODE);
  const file_path = home.path('greeting.txt');
  await answerFromPopup(extension, claude, {
    command: bash,
    edit: [
      call('Read', { file_path }),
      call('Edit', { file_path, old_string: 'hello', new_string: 'goodbye' }),
    ],
    question: [QUESTION],
  });
});
