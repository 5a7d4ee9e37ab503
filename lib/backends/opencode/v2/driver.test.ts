import { describe, expect, test } from 'vitest';
import { fetchFrom } from '@/lib/backends/testing/network';
import { finish, pass } from '@/lib/inbox/testing/rig';
import { simulated } from './testing/simulated';

describe('finding what waits', () => {
  test('requests raised before we connected are found in every folder, with their whole command', async () => {
    const { server, connect } = simulated();
    const archived = server.create('Archived', '/srv/api');
    archived.time.archived = 1;
    archived.shell('cd .. && rm -f notes.txt');
    const parent = server.create('Parent');
    server.create('Child', parent.directory, parent).question('Which?');
    server.elicit('/srv/idle', 'Confirm', [{ key: 'name', type: 'string' }]);
    const rig = await connect();

    const sources = rig.inbox
      .waiting()
      .map(({ source }) => [source.ancestry.join(' > '), source.project]);
    expect(sources.sort()).toEqual([
      ['Archived', '/srv/api'],
      ['MCP servers', '/srv/idle'],
      ['Parent > Child', '/home/dev/shop'],
    ]);
    const [command] = rig.cards.find(({ kind }) => kind === 'approval')?.details ?? [];
    expect(command).toMatchObject({ text: 'cd .. && rm -f notes.txt', isCommand: true });
    expect(rig.session(parent.id)).toMatchObject({
      state: 'waiting',
      url: `http://127.0.0.1:49374/server/aHR0cDovLzEyNy4wLjAuMTo0OTM3NA/session/${parent.id}`,
    });
  });

  test('a stop withdraws permissions, and leaves an MCP form', async () => {
    const { server, connect } = simulated();
    const rig = await connect();
    const session = server.create('Busy');
    session.shell('make');
    server.elicit(session.directory, 'Confirm', [{ key: 'name', type: 'string' }]);
    await pass(100);
    await finish(rig.command(session.id, 'stop'));
    await pass(5_000);
    expect(rig.cards.map(({ kind }) => kind)).toEqual(['form']);
    expect(rig.decisions).toMatchObject([{ decision: 'Withdrawn' }]);
    expect(rig.session(session.id)?.state).toBe('stopped');
  });

  test("the late end of a turn does not withdraw the next turn's request", async () => {
    const { server, connect } = simulated();
    const session = server.create('Busy');
    session.shell('make');
    const rig = await connect();
    rig.badges.length = 0;
    server.emit('session.execution.interrupted', { sessionID: session.id, reason: 'user' });
    await pass(5_000);
    expect(rig.cards).toHaveLength(1);
    expect(rig.badges.filter(({ text }) => text !== '1')).toEqual([]);
  });

  test('an unreadable request counts, and a folder that cannot be listed hides no other', async () => {
    const { server, connect } = simulated();
    server.create('Odd').ask('shell', {}, { action: 7 });
    server.create('Hidden', '/broken').shell('make');
    server.create('Plain', '/srv/api').shell('make');
    const rig = await connect({
      fetch: async (url, init) =>
        url.includes('broken') ? new Response('', { status: 500 }) : fetchFrom(server)(url, init),
    });
    expect(rig.cards.map(({ choices }) => choices.length > 0).sort()).toEqual([false, true]);
    expect(rig.status.state).toBe('offline');
  });

  test('idle folders are read once, so a new worker makes a few requests', async () => {
    const { server, connect } = simulated();
    for (let index = 0; index < 50; index++) server.create('Done', `/srv/${index}`).finish('Done');
    const rig = await connect();
    await pass(60_000);
    server.log.length = 0;
    await rig.boot();
    await pass(5_000);
    expect(rig.status.state).toBe('online');
    expect(server.log.length).toBeLessThan(10);
  });
});

describe('answering', () => {
  test('a denial names the requests that it takes with it, and ends the turn for good', async () => {
    const { server, connect } = simulated();
    const session = server.create('Busy');
    const waits = [session.shell('make'), session.write('a.txt', 'a')];
    const rig = await connect();
    expect(rig.cards[0].stepId).toBe(rig.cards[1].stepId);
    expect(rig.cards[0].choices[1].consequence).toContain('a.txt”');
    expect(await finish(rig.pick('Deny'))).toEqual({ status: 'done' });
    expect(waits.map(({ outcome }) => outcome)).toEqual(['denied', 'denied']);
    server.restart();
    expect(session.isRunning).toBe(false);
  });

  test.each(['call', 'question', 'message'])(
    'a denial does not cut off another %s',
    async (other) => {
      const { server, connect } = simulated();
      const session = server.create('Busy');
      const wait = session.shell('make');
      if (other === 'call') session.call('shell', { command: 'npm install' });
      else if (other === 'question') session.question('Which?');
      else session.prompt('And then this');
      const rig = await connect();
      await finish(rig.pick('Deny', {}, wait.info.id));
      expect(wait.message).toContain('End your turn');
      expect(session).toMatchObject({ isRunning: true, willResume: false });
    },
  );

  test('"always" names what it releases in its folder, and History follows the server', async () => {
    const { server, connect } = simulated();
    const own = server.create('One').shell('git status');
    const released = server.create('Two').shell('git push');
    server.create('Three').shell('git log && make');
    server.create('Below', '/home/dev/shop/api').shell('git pull');
    const rig = await connect();
    const always = rig.cards.find(({ id }) => id === own.info.id)?.choices.at(-1);
    expect(always?.consequence).toMatch(
      /“git \*”.*outlasts a restart.*2 other requests.*git push”/,
    );
    await finish(rig.pick('Always allow', {}, own.info.id));
    await pass(5_000);
    expect(released.outcome).toBe('allowed');
    expect(rig.cards).toHaveLength(2);
    expect(rig.decisions).toHaveLength(2);
  });

  test('a note whose reply is lost is recognised in the record', async () => {
    const { server, connect } = simulated();
    server.create('Busy').shell('make');
    const rig = await connect({
      async fetch(url, init) {
        const response = await fetchFrom(server)(url, init);
        return init.method === 'POST' ? new Response('', { status: 502 }) : response;
      },
    });
    expect(await finish(rig.pick('Request changes', { note: 'Use ninja' }))).toEqual({
      status: 'done',
    });
    await pass(5_000);
    expect(rig.decisions).toMatchObject([
      { decision: expect.stringContaining('Changes requested'), where: 'here' },
    ]);
  });

  test('a form that the server refuses stays, with its reason', async () => {
    const { server, connect } = simulated();
    server.elicit('/srv', 'Confirm', [{ key: 'name', type: 'string', required: true }]);
    const rig = await connect();
    const result = await finish(rig.pick('Send answer', { values: {} }));
    expect(result).toEqual({ status: 'failed', message: 'Invalid form field: name' });
    expect(rig.cards).toHaveLength(1);
  });
});

describe('sessions', () => {
  test.each(['connected', 'away'])(
    'a turn that fails at once is announced with its own error, while %s',
    async (when) => {
      const { server, connect } = simulated();
      const session = server.create('Work');
      session.finish('All is well');
      const rig = await connect({ alerts: { onFailure: true } });
      if (when === 'away') rig.kill();
      session.prompt('Again');
      session.fail('Bad key');
      if (when === 'away') await rig.boot();
      await pass(10_000);
      expect(rig.session(session.id)).toMatchObject({
        state: 'failed',
        error: 'Bad key',
        prompt: 'Again',
        lastMessage: undefined,
      });
      expect([...rig.onScreen.values()]).toMatchObject([
        { message: expect.stringContaining('Bad key') },
      ]);
    },
  );

  test('a retry that began before we connected lasts until the agent works again', async () => {
    const { server, connect } = simulated();
    const session = server.create('Work');
    session.retry('Slow down');
    const rig = await connect();
    await pass(70_000);
    expect(rig.session(session.id)).toMatchObject({ state: 'retrying', error: 'Slow down' });
    session.abortStep();
    session.call('shell', { command: 'make' });
    await pass(100);
    expect(rig.session(session.id)).toMatchObject({ state: 'running', activity: 'in shell: make' });
  });

  test("a refusal in the terminal is a stop, not the turn before's success", async () => {
    const { server, connect } = simulated();
    const session = server.create('Work');
    session.finish('Done');
    server.reply(session.shell('make'), 'reject');
    expect((await connect()).session(session.id)?.state).toBe('stopped');
  });
});

test('a session without a title is named after its work, until OpenCode names it', async () => {
  const { server, connect } = simulated();
  const rig = await connect();
  const session = server.create('');
  session.prompt('Fix the rounding of VAT');
  await pass(1_000);
  expect(rig.session(session.id)?.title).toBe('Fix the rounding of VAT');
  server.emit('session.renamed', { sessionID: session.id, title: 'VAT rounding' });
  await pass(0);
  expect(rig.session(session.id)?.title).toBe('VAT rounding');
});
