import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Terminal } from './terminal';

/** A PATH of stand-ins that save their arguments. Returns the calls so far. */
function standIns(programs: string[], exitCode = 0): () => string[] {
  const folder = mkdtempSync(join(tmpdir(), 'terminals-'));
  const log = join(folder, 'calls');
  writeFileSync(log, '');
  for (const program of programs) {
    const script = `#!/bin/sh\nprintf '%s\\0' ${program} "$@" >> '${log}'\nexit ${exitCode}\n`;
    writeFileSync(join(folder, program), script, { mode: 0o755 });
  }
  vi.stubEnv('PATH', folder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  return () => readFileSync(log, 'utf8').split('\0').slice(0, -1);
}

const terminalWith = (variables: Record<string, string>) =>
  new Terminal({ variables, tty: '/dev/ttys004', folder: '/shop; touch x' });
const script = (app: string) => ['osascript', '-e', expect.stringContaining(app), '/dev/ttys004'];
const PROGRAMS = ['osascript', 'code', 'kitten', 'wezterm', 'open', 'xdotool'];

describe.skipIf(process.platform === 'win32')('Go to terminal', () => {
  test.each([
    ['iTerm2', { TERM_PROGRAM: 'iTerm.app' }, script('"iTerm2"')],
    ['Terminal', { TERM_PROGRAM: 'Apple_Terminal' }, script('"Terminal"')],
    [
      'VS Code',
      { TERM_PROGRAM: 'vscode', WINDOWID: '7', DISPLAY: ':0' },
      ['code', '/shop; touch x'],
    ],
    [
      'kitty',
      { KITTY_WINDOW_ID: '3', KITTY_LISTEN_ON: 'unix:/k' },
      ['kitten', '@', '--to=unix:/k', 'focus-window', '--match', 'id:3'],
    ],
    [
      'WezTerm',
      { TERM_PROGRAM: 'WezTerm', WEZTERM_PANE: '5' },
      ['wezterm', 'cli', 'activate-pane', '--pane-id', '5'],
    ],
  ])('raises %s by its own means', async (name, variables, command) => {
    const calls = standIns(PROGRAMS);
    const terminal = terminalWith(variables);
    expect(terminal.locate()).toEqual({ place: `${name} on /dev/ttys004`, canFocus: true });
    await terminal.focus();
    expect(calls().slice(0, command.length)).toEqual(command);
  });

  test.each([
    ['Windows Terminal', { WT_SESSION: 'a' }, PROGRAMS],
    ['ghostty', { TERM_PROGRAM: 'ghostty', WINDOWID: '7', DISPLAY: ':0' }, PROGRAMS],
    ['A terminal', { WINDOWID: '--help', DISPLAY: ':0' }, PROGRAMS],
    ['A terminal window', { WINDOWID: '7', DISPLAY: ':0' }, []],
  ])('only says where %s is, when its window cannot be raised', (name, variables, programs) => {
    standIns(programs);
    const place = `${name} on /dev/ttys004`;
    expect(terminalWith(variables).locate()).toEqual({ place, canFocus: false });
  });

  test('says where the terminal is if its program fails', async () => {
    standIns(PROGRAMS, 1);
    await expect(terminalWith({ TERM_PROGRAM: 'iTerm.app' }).focus()).rejects.toThrow(
      'osascript could not raise the window: iTerm2 on /dev/ttys004.',
    );
  });
});
