import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { MANUAL_MODE } from '../servers/claude-code/real';
import { RELAY_PROGRAM } from '../servers/relay/home';
import { expect } from '../support/fixtures';
import { test } from '../support/relay';

test('the plugin outlives its package, starts the relay, and leaves an open session quietly', async ({
  claude,
  home,
}) => {
  const own = {
    permissions: { allow: ['Bash(node *)'] },
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'touch own-hook-ran' }] }] },
  };
  home.write('~/.claude/settings.json', own);
  const settings = () => JSON.parse(home.read('~/.claude/settings.json') ?? '');
  const moved = join(home.root, 'package/session-companion.cjs');
  cpSync(RELAY_PROGRAM, moved);
  expect(await home.run('node', moved, 'setup', '--port', '0')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Claude Code gets a plugin.*Codex: not found.*http:/s),
  });
  rmSync(moved);
  expect(
    home.read('~/.session-companion/claude-code-plugin/companion/.claude-plugin/plugin.json'),
  ).toContain('Interrupt');

  await home.companion('stop');
  await claude.launch(...MANUAL_MODE);
  await expect
    .poll(async () => (await home.companion('status')).stdout)
    .toMatch(/Relay: running.*1 session can be seen/s);
  expect(home.read('own-hook-ran')).toBe('');

  const code = home.read('~/.session-companion/pairing-code.json');
  const command = `node ${RELAY_PROGRAM} pair`;
  await claude.ask('Pair yourself', [{ name: 'Bash', input: { command } }], {
    text: 'No link came.',
  });
  await claude.terminal.shows(/No link came/);
  expect(claude.scripts.lastRequest).toContain('in a terminal of their own');
  expect(home.read('~/.session-companion/pairing-code.json')).toBe(code);

  expect((await home.companion('uninstall')).stdout).toContain('sessions that are open now');
  expect(settings()).toEqual({ ...own, enabledPlugins: {}, extraKnownMarketplaces: {} });
  await claude.ask('Carry on', { text: 'Still here.' });
  await claude.terminal.shows(/Still here/);
  await claude.ask('Once more', { text: 'And again.' });
  await claude.terminal.shows(/And again.*· done/s);
  expect(await claude.terminal.screen()).not.toMatch(/hook|plugin/i);

  await claude.terminal.kill();
  expect((await home.companion('uninstall')).code).toBe(0);
  expect(readdirSync(home.folder)).not.toContain('.session-companion');
  expect((await home.run('claude', 'plugin', 'marketplace', 'list')).stdout).not.toContain(
    'companion',
  );
});
