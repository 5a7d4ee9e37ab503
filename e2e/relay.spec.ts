import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { mergeTests } from '@playwright/test';
import { startHook } from './servers/claude-code/hook';
import { RelayClient } from './servers/relay/client';
import { Home, IS_WINDOWS } from './servers/relay/home';
import { test as firefoxTest } from './support/firefox';
import { expect } from './support/fixtures';
import { connectClient, test as relayTest } from './support/relay';

const test = mergeTests(relayTest, firefoxTest);

const UPGRADE = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==',
};

/** Unlike `fetch`, this sends any header. */
function send(url: string, headers: Record<string, string>, body?: string) {
  return new Promise<{ status?: number; text: string; headers: object }>((resolve, reject) => {
    httpRequest(url, { method: body === undefined ? 'GET' : 'POST', headers, agent: false })
      .on('response', async (reply) =>
        resolve({ status: reply.statusCode, headers: reply.headers, text: await text(reply) }),
      )
      .on('upgrade', (_, socket) =>
        resolve({ status: 101, headers: {}, text: String(socket.destroy().destroyed) }),
      )
      .on('error', reject)
      .end(body);
  });
}

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
}

test('the relay refuses all but a paired browser’s offered choice', async ({ home }) => {
  const link = await home.setUp();
  const client = await RelayClient.pair(link);
  const { url, token } = client;
  const hook = startHook(home, { tool_name: 'Bash', tool_input: { command: 'make' } });
  const { id } = await client.expectRequests({ title: 'Run a command' });
  const json = { 'content-type': 'application/json' };
  const paired = { ...json, authorization: `Bearer ${token}` };
  const [answer, allow] = [`${url}/v1/requests/${id}/answer`, '{"choiceId":"allow"}'];
  const wrongToken = token.replace(/.$/, (last) => (last === '0' ? '1' : '0'));
  const socket = (token: string) => ({
    ...UPGRADE,
    'sec-websocket-protocol': `session-companion.v1, bearer.${token}`,
  });
  const code = JSON.stringify({ code: new URL(link).hash.slice(1), name: 'Second' });

  const refusals: Record<string, [number, RegExp, ...Parameters<typeof send>]> = {
    'no token': [401, /not paired/, answer, json, allow],
    'no token, to read': [401, /not paired/, `${url}/v1/state`, {}],
    'a wrong token': [
      401,
      /not paired/,
      answer,
      { ...json, authorization: `Bearer ${wrongToken}` },
      allow,
    ],
    'a token in the URL or a cookie': [
      401,
      /not paired/,
      `${url}/v1/state?token=${token}`,
      { cookie: `token=${token}` },
    ],
    'a spent code': [401, /used or expired/, `${url}/v1/pair`, json, code],
    'a web origin': [403, /web pages/, answer, { ...paired, origin: 'https://example.com' }, allow],
    'a null origin': [403, /web pages/, answer, { ...paired, origin: 'null' }, allow],
    'a foreign host': [
      403,
      /only at 127/,
      answer,
      { ...paired, host: `example.com:${new URL(url).port}` },
      allow,
    ],
    'a form post': [
      415,
      /application\/json/,
      answer,
      { ...paired, 'content-type': 'text/plain' },
      allow,
    ],
    'a body past the limit': [
      413,
      /1 MB/,
      answer,
      { ...paired, 'content-length': String(2 ** 21) },
      allow,
    ],
    'a body that is not JSON': [400, /JSON/, answer, paired, 'allow'],
    'a choice that was not offered': [
      200,
      /refused.*not offered/,
      answer,
      paired,
      '{"choiceId":"always"}',
    ],
    'a command of Codex': [
      400,
      /commandId/,
      `${url}/v1/commands`,
      paired,
      '{"sessionId":"s","commandId":"fs/writeFile"}',
    ],
    'a stream without a token': [401, /not paired/, `${url}/v1/events`, UPGRADE],
    'a stream with a wrong token': [401, /not paired/, `${url}/v1/events`, socket(wrongToken)],
    'a stream for a web page': [
      403,
      /web pages/,
      `${url}/v1/events`,
      { ...socket(token), origin: 'http://localhost' },
    ],
  };
  for (const [name, [status, message, ...request]] of Object.entries(refusals)) {
    const reply = await send(...request);
    expect(reply, name).toMatchObject({ status, text: expect.stringMatching(message) });
    expect(Object.keys(reply.headers).join(), name).not.toContain('access-control');
  }

  await test.step('the hook socket cannot answer, list or pair, and takes no endless message', async (step) => {
    step.skip(IS_WINDOWS, 'Its pipe takes nothing before a handshake.');
    const say = async (line: string) => {
      const hookSocket = connect(home.path('~/.session-companion/hooks.sock'));
      hookSocket.on('error', () => {}).write(line);
      return String((await once(hookSocket, 'data'))[0]);
    };
    expect(await say(`${JSON.stringify({ answer: id, choiceId: 'allow', token })}\n`)).toContain(
      'only takes the events',
    );
    expect(await say('GET /v1/state HTTP/1.1\n')).toContain('only takes the events');
    expect(await say('x'.repeat(2 ** 23 + 1))).toContain('over 8 MB');
  });

  await test.step('the files are private, and hold no token', async (step) => {
    step.skip(IS_WINDOWS, 'Files have no modes.');
    const folder = home.path('~/.session-companion');
    expect(statSync(folder).mode & 0o777).toBe(0o700);
    for (const file of filesUnder(folder)) {
      expect(statSync(file).mode & 0o077, file).toBe(0);
      expect(readFileSync(file, 'utf8'), file).not.toContain(token.split('.')[1]);
    }
  });

  await test.step('an answer counts once, and the relay alone words it', async () => {
    const body = {
      choiceId: 'allow',
      updatedInput: { command: 'other' },
      updatedPermissions: [{}],
    };
    const replies = await Promise.all([1, 2].map(() => client.call(`requests/${id}/answer`, body)));
    expect(replies.map(({ result }) => result).sort()).toEqual(['accepted', 'already-settled']);
    expect(JSON.parse((await hook).stdout).hookSpecificOutput.decision).toEqual({
      behavior: 'allow',
    });
  });

  await test.step('a browser hears of another, and a revoked one is cut off', async () => {
    const stream = await client.listen();
    const other = await RelayClient.pair(await home.pairingLink());
    await expect.poll(() => client.events).toMatchObject([{ summary: 'Test was paired' }]);
    const [browserId] = token.split('.');
    expect((await home.companion('status')).stdout).toMatch(
      new RegExp(`${browserId}: Test, .*, connected`),
    );
    expect((await home.companion('revoke', browserId)).code).toBe(0);
    expect((await home.companion('status')).stdout).not.toContain(', connected');
    await expect.poll(() => stream.readyState).toBe(stream.CLOSED);
    const waiting = startHook(home, { tool_name: 'Bash', tool_input: { command: 'secret' } });
    expect(client.events).toHaveLength(1);
    expect((await send(`${url}/v1/state`, paired)).status).toBe(401);

    await other.expectRequests({});
    process.kill(home.relayPid(), 'SIGKILL');
    expect(await waiting, 'a hook whose relay is killed').toEqual({
      code: 0,
      stdout: '',
      stderr: '',
    });
  });
});

test('the command runs under a long home, and says what is wrong', async () => {
  const home = new Home(`it's a ${'very '.repeat(25)}long home`);
  try {
    expect(await home.companion('status')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/not running.*setup/),
    });
    expect((await home.companion('install', 'claude-code')).stderr).toContain(
      'no “claude” is on the PATH',
    );
    expect((await home.companion('install', 'emacs')).stderr).toContain(
      'claude-code, codex or copilot',
    );
    expect((await home.companion('serve', '--port', '80a')).stderr).toContain('whole number');

    const client = await connectClient(home);
    const hook = startHook(home, { tool_name: 'Read', tool_input: { file_path: 'a' } });
    await client.answer(await client.expectRequests({ title: 'Read a file' }), 'Deny', {
      note: 'No',
    });
    expect((await hook).stdout).toContain('{"behavior":"deny","message":"No"}');
    expect((await home.companion('serve')).stderr).toContain('running already');
    expect((await home.companion('stop')).stdout).toContain('has stopped');
    expect(await startHook(home, {})).toEqual({ code: 0, stdout: '', stderr: '' });
  } finally {
    await home.close();
  }
});

test('Firefox pairs with the relay, and answers through it', async ({ home, firefox }) => {
  await firefox.submit('Pairing link', await home.setUp());
  await expect
    .poll(async () => (await home.companion('status')).stdout)
    .toMatch(/Firefox, .*, connected/);
  const hook = startHook(home, { tool_name: 'Bash', tool_input: { command: 'make' } });
  await expect.poll(() => firefox.badge()).toBe('1');
  await firefox.openPopup();
  await firefox.answer('Allow once');
  expect((await hook).stdout).toContain('"behavior":"allow"');
});
