// From nothing to a first answer and back, and what `setup` and `uninstall` do when things go wrong.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import which from 'which';
import { bash, openSession } from './servers/claude-code/installed-hook';
import { RelayClient } from './servers/relay/client';
import { type Home, IS_WINDOWS, linkIn, RELAY_PROGRAM } from './servers/relay/home';
import { serve } from './servers/serve';
import { Extension } from './support/extension';
import { answer, button, expect, expectAccessible } from './support/fixtures';
import { pairExtension, test } from './support/relay';

test.skip(IS_WINDOWS, 'The stand-ins are shell scripts. e2e/windows has the tests for Windows.');

const QUIET = { code: 0, stdout: '', stderr: '' };
const OWN_SETTINGS = { model: 'opus' };
const state = (home: Home, file = '') => home.path(`~/.session-companion/${file}`);
const installed = (home: Home, ...args: string[]) =>
  home.run(state(home, 'session-companion'), ...args);
const status = async (home: Home) => (await home.companion('status')).stdout;

/** A Claude Code whose command cannot be found, as with its desktop app. */
function addClaudeProfile(home: Home, folder = '~/.claude'): void {
  home.write(`${folder}/settings.json`, OWN_SETTINGS);
}

/** Packs a copy: the package's `prepare` script would rebuild the folder that other tests use. */
function pack(home: Home): string {
  const copy = join(home.root, 'package');
  const { scripts: _, ...inert } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const path of [...inert.files, '.gitignore'])
    cpSync(path, join(copy, path), { recursive: true });
  home.write(join(copy, 'package.json'), inert);
  const args = ['pack', copy, '--offline', '--cache', join(home.root, 'npm')];
  const { stdout } = spawn.sync('npm', args, { cwd: home.project, encoding: 'utf8' });
  rmSync(copy, { recursive: true });
  return `./${stdout.trim()}`;
}

test('one command, one folder and one paste lead to a first answer, and one command back', async ({
  home,
}) => {
  addClaudeProfile(home);
  const npx = [which.sync('npx'), '--yes', '--offline', pack(home)] as const;
  const setup = await home.run(...npx, 'setup', '--port', '0');
  expect(setup).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(state(home, 'extension')),
  });
  rmSync(home.path('~/.npm'), { recursive: true });

  const extension = await Extension.launch({ folder: state(home, 'extension') });
  const [options] = extension.context.pages().filter((page) => page.url().endsWith('options.html'));
  await options.bringToFront();
  await expect(options.getByRole('textbox', { name: 'Pairing link' })).toBeFocused();
  await options.keyboard.insertText(linkIn(setup));
  await button(options, 'Pair').click();
  const agents = options.getByRole('list', { name: 'Agents' }).getByRole('listitem');
  await expect(agents).toHaveText([/^Claude CodeNot seen yet/]);
  const hook = openSession(home)(bash('make'));
  await expect(agents).toHaveText(['Claude CodeSeen']);
  await expectAccessible(options);
  await extension.expectBadge('1');
  await answer((await extension.openPopup()).getByRole('article'), 'Allow once');
  expect((await hook).stdout).toContain('"behavior":"allow"');

  await test.step('pairing again, also on a new port, leaves one connection and one token', async () => {
    const tokens = async () => Object.values((await extension.stored()).secrets as object);
    const [first] = await tokens();
    await pairExtension(extension, linkIn(await installed(home, 'pair')));
    await expect.poll(tokens).not.toEqual([first]);
    await installed(home, 'stop');
    const link = linkIn(await installed(home, 'setup', '--port', '0'));
    await pairExtension(extension, link);
    const { origin } = new URL(link);
    await expect
      .poll(async () => (await extension.stored()).settings)
      .toMatchObject({ connections: [{ url: origin }] });
    expect((await status(home)).match(/^Browser \w+/gm)).toEqual([
      `Browser ${(await tokens())[0].split('.')[0]}`,
    ]);
  });

  await test.step('a later pairing is announced, and remembered beyond this run of the browser', async () => {
    await RelayClient.pair(await home.pairingLink());
    const notice = [expect.stringMatching(/^notice:.*paired/)];
    await expect.poll(() => extension.notifications()).toEqual(notice);
    await expect
      .poll(async () => (await extension.stored()).announced)
      .toMatchObject({ ids: notice });
  });
  await extension.close();

  const pid = home.relayPid();
  const removal = await installed(home, 'uninstall');
  expect(removal.stdout).toMatch(/entries in .*settings\.json.*Stopped.*Removed .*extension\n/s);
  expect(readdirSync(home.folder)).toEqual(['.claude']);
  expect(JSON.parse(home.read('~/.claude/settings.json') ?? '')).toEqual({
    ...OWN_SETTINGS,
    enabledPlugins: {},
    extraKnownMarketplaces: {},
  });
  await expect.poll(() => existsSync(`/proc/${pid}/cwd`)).toBe(false);
});

test('a step that fails is named, and what worked goes on', async ({ home }) => {
  home.addProgram('claude', 'echo "No licence" >&2; exit 1');
  home.addProgram('codex', 'exit 0');
  const setup = await home.companion('setup', '--port', '0', '--extension', home.path('~/visible'));
  expect(setup).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Codex: found.*visible.*http:/s),
    stderr: expect.stringMatching(/^Claude Code: failed.*No licence/),
  });

  const [other, pid] = [await serve({ handle: () => new Response() }), home.relayPid()];
  const moved = await home.companion('setup', '--port', new URL(other.url).port);
  await other.close();
  expect(moved.stderr).toMatch(/Relay: failed\. Port \d+ is in use.*A step above failed/s);
  expect(await status(home)).toContain(`(process ${pid}).`);

  home.write('~/notes/todo.txt', 'Mine');
  expect((await home.companion('setup', '--extension', '~/notes')).stderr).toContain('other files');

  const config = home.read(state(home, 'config.json')) ?? '';
  home.write(state(home, 'config.json'), `${config},`);
  for (const command of ['setup', 'status', 'uninstall']) {
    expect(await home.companion(command), command).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('config.json is damaged'),
    });
  }
  home.write(state(home, 'config.json'), config);

  home.write('~/.claude/settings.json', '{"enabledPlugins": {');
  const unreadable = expect.stringContaining(
    `${home.path('~/.claude/settings.json')} cannot be read`,
  );
  expect(await home.companion('uninstall')).toMatchObject({ code: 1, stderr: unreadable });
  expect(await status(home)).toEqual(unreadable);
  expect(await status(home)).toMatch(/not running\. Run .* start/);
  addClaudeProfile(home);
  expect((await home.companion('uninstall')).code).toBe(0);
  expect(readdirSync(home.folder).sort()).toEqual(['.claude', 'notes']);
  expect((await home.companion('uninstall')).stdout).toContain('is gone already');
});

test('every profile is connected, whichever shell starts the relay, and hooks outlive their Node', async ({
  home,
}) => {
  const [work, codex] = [home.path('~/claude-work'), home.path('~/codex-work')];
  addClaudeProfile(home);
  const node = join(home.root, 'node');
  cpSync(process.execPath, node);
  const client = await RelayClient.pair(await home.setUp());
  addClaudeProfile(home, work);
  home.write(`${codex}/config.toml`, '');
  const variables = [`CLAUDE_CONFIG_DIR=${work}`, `CODEX_HOME=${codex}`];
  await home.run('env', ...variables, node, RELAY_PROGRAM, 'setup');
  const watched = () => JSON.parse(home.read(state(home, 'relay.json')) ?? '').profiles;
  expect(watched()).toEqual(expect.arrayContaining([work, codex]));

  await home.companion('stop');
  rmSync(node);
  home.write(node, '#!/bin/sh\necho "libicu: not found" >&2; exit 127', 0o755);
  const session = openSession(home);
  expect(await session({ hook_event_name: 'SessionStart' })).toEqual(QUIET);
  await expect.poll(async () => (await installed(home, 'status')).code).toBe(0);
  expect(watched()).toEqual(expect.arrayContaining([work, codex]));
  const hook = session(bash('make'));
  await client.answer(await client.expectRequests({}), 'Allow once');
  expect(await hook).toMatchObject({ stdout: expect.stringContaining('allow'), stderr: '' });

  home.write(`${work}/sessions/${process.pid}.json`, {});
  const removal = await home.companion('uninstall');
  expect(removal.stdout.match(/entries in/g)).toHaveLength(2);
  expect(readdirSync(state(home), { recursive: true }), 'for the open session').toEqual([
    'claude-code-plugin',
    'claude-code-plugin/companion',
  ]);
  expect(await session({ hook_event_name: 'SessionStart' })).toEqual(QUIET);
});

test('a Claude Code off the PATH is used, and gets no event that it does not know', async ({
  home,
}) => {
  const manifest = state(home, 'claude-code-plugin/companion/.claude-plugin/plugin.json');
  const failed = JSON.stringify([{ id: 'companion@session-companion', errors: ['Invalid key'] }]);
  const script = `#!/bin/sh\ngrep -q Interrupt '${manifest}' && echo '${failed}'; exit 0`;
  const editor = '~/.vscode/extensions/anthropic.claude-code-2.1';
  home.write(`${editor}.200/resources/native-binary/claude`, script, 0o755);
  home.write(`${editor}.99/resources/native-binary/claude`, '#!/bin/sh\nexit 1', 0o755);
  expect((await home.companion('install', 'claude-code')).code).toBe(0);
  expect(JSON.parse(home.read(manifest) ?? '').hooks).toEqual(['./hooks/PermissionDenied.json']);
});

test('of five relays that start at once, one stays', async ({ home }) => {
  const refusals: string[] = [];
  const relays = [1, 2, 3, 4, 5].map(async () => {
    refusals.push((await home.companion('serve', '--port', '0')).stderr);
  });
  await expect
    .poll(() => refusals)
    .toEqual(Array(4).fill(expect.stringContaining('running already')));
  await home.companion('stop');
  await Promise.all(relays);
});

test('an agent gets no pairing link, and does not spoil the person’s', async ({ home }) => {
  const link = await home.setUp();
  for (const [marker, command, code] of [
    ['CLAUDECODE=1', 'setup', 0],
    ['CODEX_THREAD_ID=7', 'pair', 1],
    ['COPILOT_CLI=1', 'pair', 1],
  ] as const) {
    const output = await home.run('env', marker, 'node', RELAY_PROGRAM, command);
    expect(output.code, marker).toBe(code);
    expect(output.stdout + output.stderr).toContain('in a terminal of their own');
    expect(output.stdout + output.stderr).not.toContain('http://');
  }
  expect((await RelayClient.pair(link)).token).toBeTruthy();
});

test('the relay starts at login only on a flag, until another takes that back', async ({
  home,
}) => {
  const item = home.path(
    process.platform === 'darwin'
      ? '~/Library/LaunchAgents/local.session-companion.relay.plist'
      : '~/.config/systemd/user/session-companion.service',
  );
  home.addProgram('systemctl', 'exit 0');
  const isOnAfter = async (...args: string[]) => {
    expect((await home.companion(...args)).code).toBe(0);
    return existsSync(item);
  };
  expect(await isOnAfter('setup', '--port', '0')).toBe(false);
  expect(await isOnAfter('setup', '--start-at-login')).toBe(true);
  expect(await isOnAfter('setup')).toBe(true);
  expect(await isOnAfter('setup', '--no-start-at-login')).toBe(false);
  expect(await isOnAfter('setup', '--start-at-login')).toBe(true);
  expect(await isOnAfter('uninstall')).toBe(false);
});
