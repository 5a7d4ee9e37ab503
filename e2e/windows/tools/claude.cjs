// Stands in for Claude Code, which does not run under Wine. It installs a plugin, and runs its hook.
const { spawnSync } = require('node:child_process');
const { mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { homedir } = require('node:os');
const { join } = require('node:path');

const settingsFile = join(homedir(), '.claude/settings.json');
/** A session reads its hooks once, and keeps them after an uninstall. */
const sessionFile = join(__dirname, 'session.json');
const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
const [command, verb, ...rest] = process.argv.slice(2);

if (verb === 'marketplace') {
  const source = { source: 'directory', path: rest[1] };
  mkdirSync(join(homedir(), '.claude'), { recursive: true });
  writeFileSync(
    settingsFile,
    JSON.stringify({ extraKnownMarketplaces: { 'session-companion': { source } } }),
  );
} else if (verb === 'install') {
  const settings = { ...read(settingsFile), enabledPlugins: { [rest[0]]: true } };
  const { path } = settings.extraKnownMarketplaces['session-companion'].source;
  writeFileSync(settingsFile, JSON.stringify(settings));
  writeFileSync(sessionFile, readFileSync(join(path, 'companion/hooks/hooks.json')));
} else if (command === 'hook') {
  const event = { session_id: 'one', cwd: process.cwd(), ...read(0) };
  const [hook] = read(sessionFile).hooks[event.hook_event_name][0].hooks;
  const options = { input: JSON.stringify(event), stdio: ['pipe', 'inherit', 'inherit'] };
  process.exitCode = spawnSync(hook.command, hook.args, options).status ?? 1;
}
