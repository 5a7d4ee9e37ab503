import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { commandLineOf, isRunning, ttyOf } from '../platform/process';

const LOCK = /^inuse\.(\d+)\.lock$/;
/** `-p` runs one prompt with nobody to ask. `-i` runs one and stays. */
const PROMPT_FLAG = /^(-p|--prompt|-i|--interactive)(=|$)/;

/** A process's claim on a session's folder. */
export interface Lock {
  pid: number;
  path: string;
  createdAt: number;
}

/** A killed Copilot leaves its lock behind, and another program may have its id by now. */
export function isCopilotInTerminal(pid: number): boolean {
  if (!isRunning(pid) || (process.platform !== 'win32' && !ttyOf(pid))) return false;
  const words = commandLineOf(pid);
  const isUnattended = /^--?p/.test(words.find((word) => PROMPT_FLAG.test(word)) ?? '');
  return !isUnattended && words.slice(0, 3).some((word) => /copilot/i.test(word));
}

/** The lock of a Copilot that has this session open in a terminal, if there is one. */
export function liveLockIn(folder: string): Lock | undefined {
  try {
    for (const name of readdirSync(folder)) {
      const [pid, path] = [Number(LOCK.exec(name)?.[1]), join(folder, name)];
      if (pid && isCopilotInTerminal(pid))
        return { pid, path, createdAt: statSync(path).birthtimeMs };
    }
  } catch {
    // It is no folder, or it went while we looked.
  }
  return undefined;
}
