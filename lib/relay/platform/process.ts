// What the system tells about another process of this user.
import { spawnSync } from 'node:child_process';
import { readFileSync, readlinkSync, statSync } from 'node:fs';
import { orUndefined } from './or-undefined';

/** The fields of `/proc/<pid>/stat` from the third on. The second is a name, which may hold spaces. */
function procStat(pid: number): string[] | undefined {
  const stat = orUndefined(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  return stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
}

function ps(pid: number, column: string): string | undefined {
  const env = { PATH: process.env.PATH, LC_ALL: 'C', TZ: 'UTC' };
  const args = ['-ww', '-o', `${column}=`, '-p', String(pid)];
  return spawnSync('ps', args, { env, encoding: 'utf8', timeout: 1_000 }).stdout?.trim();
}

/** The words that a script prints. */
function powershell(script: string): string[] {
  const options = { encoding: 'utf8', timeout: 5_000, windowsHide: true } as const;
  const { stdout } = spawnSync('powershell', ['-NoProfile', '-Command', script], options);
  return stdout?.split(/\s+/) ?? [];
}

/** When a process began, in the system's own notation. With the id, it names a process for good. */
export function startOf(pid: number): string | undefined {
  if (process.platform === 'linux') return procStat(pid)?.[19];
  return process.platform === 'darwin' ? ps(pid, 'lstart') : undefined;
}

/**
 * A killed process that its parent has not collected, as tmux may fail to, still takes signals. It
 * holds no memory, which Linux tells far more cheaply than its state.
 */
export function isRunning(pid: number): boolean {
  if (process.platform !== 'linux') return orUndefined(() => process.kill(pid, 0)) ?? false;
  return /^[1-9]/.test(orUndefined(() => readFileSync(`/proc/${pid}/statm`, 'utf8')) ?? '');
}

/** Windows counts in steps of 100 ns from the year 1601. */
function epochMsOf(fileTime: number): number {
  return fileTime / 10_000 + Date.UTC(1601, 0);
}

let windowsStarts: Map<number, number> | undefined;

/** In epoch milliseconds. PowerShell is slow, so it is asked once, for all processes. */
function startOnWindows(pid: number): number | undefined {
  windowsStarts ??= new Map(
    powershell(
      "Get-Process | Where-Object StartTime | ForEach-Object { '{0}:{1}' -f $_.Id, $_.StartTime.ToFileTimeUtc() }",
    ).map((word) => {
      const [id, fileTime] = word.split(':');
      return [Number(id), epochMsOf(Number(fileTime))];
    }),
  );
  return windowsStarts.get(pid);
}

/**
 * False if the process has ended, even where another now has its id. `start` is its `startOf`.
 * Windows goes by `aliveAt`, a time at which the process is known to have run.
 */
export function isSameProcess(pid: number, start: string | undefined, aliveAt: number): boolean {
  if (!isRunning(pid)) return false;
  if (process.platform !== 'win32') return start === undefined || (startOf(pid) || start) === start;
  // Of a process that ran during this relay's life, the relay sees the end itself.
  return aliveAt > performance.timeOrigin || (startOnWindows(pid) ?? 0) <= aliveAt;
}

/** A process's program, whatever name started it, and its arguments. Only Linux keeps an argument with spaces whole. */
export function commandLineOf(pid: number): string[] {
  if (process.platform === 'linux') {
    const [, ...args] =
      orUndefined(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'))?.split('\0') ?? [];
    return [orUndefined(() => readlinkSync(`/proc/${pid}/exe`)) ?? '', ...args];
  }
  if (process.platform !== 'win32') return `${ps(pid, 'ucomm')} ${ps(pid, 'args')}`.split(' ');
  return powershell(`(Get-CimInstance Win32_Process -Filter ProcessId=${pid}).CommandLine`);
}

/** The device of a process's terminal, such as `/dev/pts/3`. */
export function ttyOf(pid: number): string | undefined {
  const device =
    process.platform === 'darwin'
      ? `/dev/${ps(pid, 'tty')}`
      : orUndefined(() => readlinkSync(`/proc/${pid}/fd/0`));
  return device && /^\/dev\/(pts\/|tty)/.test(device) ? device : undefined;
}

/** When a terminal last had input, in epoch milliseconds. Linux moves it at most every 8 s. */
export function lastInputAt(tty: string): number | undefined {
  return orUndefined(() => statSync(tty).atimeMs);
}

/** The environment that a process began with. Only Linux tells it. */
export function environmentOf(pid: number): Record<string, string> {
  const entries = orUndefined(() => readFileSync(`/proc/${pid}/environ`, 'utf8'))?.split('\0');
  return Object.fromEntries((entries ?? []).map((entry) => entry.split(/=(.*)/s, 2)));
}
