import { type ChildProcess, spawn } from 'node:child_process';
import { openSync } from 'node:fs';
import { INSTALLED_PROGRAM, LOG_FILE, STATE_FOLDER } from '../state/paths';

/** A hook's environment holds its agent's keys, so the relay gets only what it and its children need. */
const KEPT_VARIABLES = new Set([
  ...['HOME', 'PATH', 'LANG', 'LC_ALL', 'TMPDIR', 'TMUX', 'TMUX_TMPDIR'],
  ...['DISPLAY', 'XAUTHORITY', 'WAYLAND_DISPLAY', 'XDG_RUNTIME_DIR'],
  ...['USERPROFILE', 'SYSTEMROOT', 'PATHEXT', 'COMSPEC', 'APPDATA', 'LOCALAPPDATA', 'TEMP', 'TMP'],
  ...['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'COPILOT_HOME'],
]);

/** Starts the installed relay in the background, where it outlives this process. */
export function spawnRelay(port?: number): ChildProcess {
  const log = openSync(LOG_FILE, 'w', 0o600);
  const options = port === undefined ? [] : ['--port', String(port)];
  const env = Object.entries(process.env).filter(([name]) =>
    KEPT_VARIABLES.has(name.toUpperCase()),
  );
  const relay = spawn(process.execPath, [INSTALLED_PROGRAM, 'serve', ...options], {
    cwd: STATE_FOLDER,
    env: Object.fromEntries(env),
    stdio: ['ignore', log, log],
    detached: true,
    windowsHide: true,
  });
  relay.unref();
  return relay;
}
