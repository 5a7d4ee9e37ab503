// How each system runs a script of ours in Node.
import type { StdioOptions } from 'node:child_process';
import { rmdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import { spawnProgram } from './programs';

const IN_BATCH_FILE = 'SESSION_COMPANION_IN_BATCH_FILE';

function shellQuote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * A POSIX command that runs a script in the Node that ran the setup, since a project's own may be
 * too old. If that Node is gone or broken, it takes the one on the PATH. `exec` lets signals reach
 * the script, so the command goes on only if no Node works.
 */
function shellNodeCommand(script: string, args: string): string {
  const run = `NODE_OPTIONS= exec "$node" ${shellQuote(script)} ${args}`;
  return `for node in ${shellQuote(process.execPath)} node; do "$node" -v >/dev/null 2>&1 && ${run}; done`;
}

/**
 * How an agent runs a script of ours as a hook. It ends quietly if the script is gone. Windows may
 * have no POSIX shell, so there the agent starts Node itself, with `args`.
 */
export function hookCommand(script: string, arg: string): { command: string; args?: string[] } {
  if (process.platform === 'win32') {
    const load = 'try { require(process.argv[1]); } catch {}';
    return { command: process.execPath, args: ['-e', load, script, arg] };
  }
  return { command: `[ -f ${shellQuote(script)} ] && ${shellNodeCommand(script, arg)}; exit 0` };
}

/** A program that passes its arguments to `script`, and lies beside it under the same name. */
export function launcherOf(script: string): { path: string; content: string } {
  const name = script.replace(/\.cjs$/, '');
  if (process.platform !== 'win32') {
    const lines = [
      '#!/bin/sh',
      shellNodeCommand(script, '"$@"'),
      "echo 'No working Node was found. Install Node 20.20 or later.' >&2",
      'exit 127',
    ];
    return { path: name, content: `${lines.join('\n')}\n` };
  }
  const lines = [
    '@echo off',
    'setlocal',
    `set ${IN_BATCH_FILE}=1`,
    `set "NODE=${process.execPath.replaceAll('%', '%%')}"`,
    'if not exist "%NODE%" set NODE=node',
    `"%NODE%" "%~dp0${basename(script)}" %*`,
  ];
  return { path: `${name}.cmd`, content: `${lines.join('\r\n')}\r\n` };
}

/** `cmd` reads a batch file until the command has ended, so there another process waits for that. */
export function removeLauncher(path: string, { withFolder }: { withFolder: boolean }): void {
  if (!process.env[IN_BATCH_FILE]) {
    rmSync(path, { force: true });
    if (withFolder) rmdirSync(dirname(path));
    return;
  }
  const script = `const [, file, folder] = process.argv;
    const remove = () => { fs.rmSync(file); if (folder) fs.rmdirSync(folder); };
    process.stdin.on('close', () => setTimeout(remove, 500)).resume();`;
  const args = ['-e', script, path, withFolder ? dirname(path) : ''];
  const stdio: StdioOptions = ['pipe', 'ignore', 'ignore'];
  spawnProgram(process.execPath, args, { cwd: homedir(), detached: true, stdio }).unref();
}
