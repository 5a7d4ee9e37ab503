// Every child program starts here. On Windows, npm installs commands as `.cmd` files, which Node
// alone cannot start, and each child of the detached relay would open a console window.
import type { ChildProcess, SpawnOptions, SpawnSyncOptions } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';

const OUTPUT_TIMEOUT_MS = 3_000;
const RUN_TIMEOUT_MS = 120_000;

/** Node's `spawn`, for any system. */
export function spawnProgram(
  program: string,
  args: string[],
  options?: SpawnOptions,
): ChildProcess {
  return spawn(program, args, { ...options, windowsHide: true });
}

/** A program's trimmed output, which may be empty. Nothing if it is missing, fails or hangs. */
export async function outputOf(
  program: string,
  args: string[],
  options?: Omit<SpawnOptions, 'stdio'>,
): Promise<string | undefined> {
  try {
    const child = spawnProgram(program, args, {
      signal: AbortSignal.timeout(options?.timeout ?? OUTPUT_TIMEOUT_MS),
      ...options,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const [output, [code]] = await Promise.all([
      child.stdout && text(child.stdout),
      once(child, 'close'),
    ]);
    return code === 0 ? output?.trim() : undefined;
  } catch {
    return undefined;
  }
}

/** Runs a program to its end, for the command line. If it fails, this throws with what it said. */
export function runProgram(program: string, args: string[], options?: SpawnSyncOptions): string {
  const { status, error, stdout, stderr } = spawn.sync(program, args, {
    timeout: RUN_TIMEOUT_MS,
    ...options,
    encoding: 'utf8',
    windowsHide: true,
  });
  if (status === 0) return stdout;
  if (error && 'code' in error && error.code === 'ENOENT')
    throw new Error(`“${program}” was not found.`);
  const cause = error?.message ?? (`${stderr}${stdout}`.trim() || `Its exit code was ${status}.`);
  throw new Error(`“${[basename(program), ...args].join(' ')}” failed. ${cause}`);
}
