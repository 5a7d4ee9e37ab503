// What the running copies of Codex are, by their arguments and open files.
import { realpathSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { type RunningProgram, runningPrograms } from '../platform/running-programs';

/** Whichever process runs a thread keeps `<thread id>.lock` in this folder open. */
export const LOCKS_FOLDER = 'thread-writer-locks';

/** With any of these, a terminal runs its threads itself. Their values may be secrets. */
const OUTSIDE_FLAG =
  /^(-[pc]|--(profile|config|no-daemon|enable|disable|strict-config|oss|dangerously-bypass-hook-trust)(?==|$))/;

export interface CodexProcess extends RunningProgram {
  /** The threads that it runs itself. A terminal on the daemon has none. */
  threadIds: string[];
}

export async function processesOf(profile: string): Promise<CodexProcess[]> {
  const folder = realpathSync.native(profile);
  const locks = join(folder, LOCKS_FOLDER);
  return (await runningPrograms('codex'))
    .filter(({ files }) => files.some((file) => file.startsWith(folder + sep)))
    .map((program) => ({
      ...program,
      threadIds: program.files
        .filter((file) => dirname(file) === locks && /^[\w-]+\.lock$/.test(basename(file)))
        .map((file) => basename(file, '.lock')),
    }));
}

export function isDaemon({ args }: RunningProgram): boolean {
  return args.includes('app-server') && args.includes('unix://');
}

/** Why a process runs its threads outside the daemon, to follow “it”. */
export function whyOutside({ args }: RunningProgram): string {
  if (args.includes('app-server')) return 'runs on a server of its own, as in an editor';
  const flag = args.map((arg) => OUTSIDE_FLAG.exec(arg)?.[0]).find(Boolean);
  return flag ? `was started with “${flag}”` : 'runs without Codex’s shared daemon';
}
