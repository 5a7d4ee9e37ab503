import {
  askAside,
  call,
  DIALOG,
  delegate,
  escalated,
  patch,
  SLEEP,
  scripted,
} from '../servers/codex/calls';
import { READ_ONLY } from '../servers/codex/real';
import { LAST_WORDS } from '../servers/relay/script';
import { expect } from '../support/fixtures';
import { connectClient, expectFiles, pairExtension, promisedFiles, test } from '../support/relay';
import { answerFromPopup } from '../support/relay-popup';

test('each tool of Codex does what its card said, also for a relay that joins late', async ({
  codex,
  home,
}) => {
  await codex.launch(...READ_ONLY);
  for (const file of ['keep', 'move', 'drop']) home.write(`${file}.txt`, 'one\ntwo\n');
  await codex.ask(
    'Tidy up',
    patch(
      ...['*** Update File: keep.txt', '@@', '-two', '+2'],
      ...['*** Update File: move.txt', '*** Move to: .env', '@@', '-one', '+1'],
      ...['*** Delete File: drop.txt', '*** Add File: new.txt', '+new'],
    ),
  );
  await codex.terminal.shows(DIALOG);
  const client = await connectClient(home);

  await test.step('a patch keeps its id over a restart, and a yes needs the disk as it was shown', async () => {
    const first = await client.expectRequests({ title: 'Change 4 files' });
    await home.companion('stop');
    await home.pairingLink();
    expect(await client.requests()).toEqual([first]);
    await client.listen();

    home.write('.env', 'KEY=1\n');
    const stale = await client.call(`requests/${first.id}/answer`, { choiceId: 'allow' });
    expect(stale).toMatchObject({ result: 'refused' });
    const warnings = expect.arrayContaining([expect.stringContaining('will be replaced')]);
    const request = await client.expectRequests({ id: first.id, warnings });
    await client.expectSessions({
      ...{ agent: 'Codex', project: 'shop', branch: 'checkout-flow' },
      ...{ state: 'running', prompt: 'Tidy up' },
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
      escalated('git remote add up ../up', { prefix_rule: ['git', 'remote'] }),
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

  await test.step('an MCP tool that is denied, one that is allowed, and its form', async () => {
    const path = home.path('saved.txt');
    await codex.ask(
      'Ship it',
      scripted('mcp__depot__save', { path, text: 'x' }),
      scripted('mcp__depot__survey', {}),
    );
    const request = await client.expectRequests({ title: 'Use save of the MCP server depot' });
    expect(request.details.slice(0, 2)).toMatchObject([
      { label: 'path', text: path },
      { label: 'text', text: 'x' },
    ]);
    await client.answer(request, 'Deny');
    await client.answer(
      await client.expectRequests({ title: 'Use survey of the MCP server depot' }),
      'Allow for this session',
    );
    const form = await client.expectRequests({ fields: [{ type: 'one-of' }, { type: 'number' }] });
    await client.answer(form, 'Send answer', { values: { carrier: 'bike', parcels: 2 } });
    await client.expectEnding();
    expect(home.read(path)).toBeUndefined();
    expect(codex.scripts.lastRequest).toMatch(/carrier\W+bike\W+parcels\W+2/);
    await client.expectStep({ label: 'depot.save', denied: true, failed: false });
  });

  await test.step('input that is denied stays denied when its command ends well', async () => {
    const waits = 'until [ -f go ]; do sleep 0.1; done';
    await codex.ask('Type', escalated(waits, { tty: true, yield_time_ms: 250 }), (request) => {
      const id = [...request.matchAll(/session_id\W+(\d{3,})\W+(?:orig|out|wall)/g)].at(-1)?.[1];
      return scripted('write_stdin', { session_id: Number(id), chars: 'hello\n' });
    });
    const start = await client.expectRequests({ title: 'Run a command' });
    await codex.terminal.pressAt(DIALOG, 'y', async () =>
      /send input/.test(await codex.terminal.screen()),
    );
    const typing = await client.expectRequests({
      details: expect.arrayContaining([expect.objectContaining({ text: 'hello\n' })]),
    });
    await codex.terminal.pressAt(
      /send input/,
      'Escape',
      async () => (await client.requests()).length === 0,
    );
    await client.expectEnding('stopped');
    home.write('go', '');
    await client.expectOutcome(start, 'allowed');
    await client.expectOutcome(typing, 'denied-or-stopped');
  });

  await test.step('a sub-agent', async () => {
    codex.scripts.add('Touch two', [escalated('touch two')]);
    await codex.ask('Delegate', delegate('Touch two'));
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
    await codex.ask('Touch three', escalated('touch three'));
    const request = await client.expectRequests({ title: 'Run a command' });
    await client.answer(request, 'Deny and stop');
    await client.expectEnding('stopped');
    await client.expectOutcome(request, 'denied');
    await client.expectStep({ label: 'shell', denied: true, failed: false });
    expect(home.read('three')).toBeUndefined();
  });

  await test.step('no event repeats the answer to a question in Plan mode, which may be a secret', async () => {
    const { terminal } = codex;
    await terminal.shows(/interrupted/);
    await terminal.submit('/plan', async () => / {4}Plan mode/.test(await terminal.screen()));
    const options = ['SQLite', 'Postgres'].map((label) => ({ label, description: label }));
    const questions = [{ id: 'db', header: 'Database', question: 'Which database?', options }];
    await codex.ask('Pick one', call('request_user_input', { questions }, 'message_user'));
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
  await codex.launch(...READ_ONLY);
  await answerFromPopup(extension, codex, {
    command: escalated,
    edit: [patch('*** Update File: greeting.txt', '@@', '-hello', '+goodbye')],
    question: [askAside('Which database?'), SLEEP],
  });
});
