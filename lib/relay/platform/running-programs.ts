// Which copies of a program run, and what each has open. Windows does not tell.
import { readdir, readFile, readlink } from 'node:fs/promises';
import { outputOf } from './programs';

export interface RunningProgram {
  pid: number;
  /** Without the program's own name. Only Linux keeps an argument with spaces whole. */
  args: string[];
  folder?: string;
  /** The real paths of its open files. */
  files: string[];
}

/** A process can end at any moment, and another user's is closed to us. */
function orEmpty(read: Promise<string>): Promise<string> {
  return read.catch(() => '');
}

async function inProc(pid: string): Promise<RunningProgram> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const [commandLine, folder, ...files] = await Promise.all([
    orEmpty(readFile(`/proc/${pid}/cmdline`, 'utf8')),
    orEmpty(readlink(`/proc/${pid}/cwd`)),
    ...descriptors.map((descriptor) => orEmpty(readlink(`/proc/${pid}/fd/${descriptor}`))),
  ]);
  return { pid: Number(pid), args: commandLine.split('\0').slice(1, -1), folder, files };
}

async function fromProc(name: string): Promise<RunningProgram[]> {
  const found: RunningProgram[] = [];
  for (const pid of (await readdir('/proc')).filter((entry) => /^\d+$/.test(entry))) {
    const command = await orEmpty(readFile(`/proc/${pid}/comm`, 'utf8'));
    if (command.startsWith(name)) found.push(await inProc(pid));
  }
  return found;
}

/** Each line of `lsof -F` begins with a letter: `p` a process, `f` a descriptor, `n` its path. */
export async function fromLsof(name: string): Promise<RunningProgram[]> {
  const output = (await outputOf('lsof', ['-n', '-P', '-w', '-F', 'fn', '-c', name])) ?? '';
  const blocks = output.split(/^p/m).slice(1);
  return Promise.all(
    blocks.map(async (block) => {
      const pid = Number.parseInt(block, 10);
      const commandLine = await outputOf('ps', ['-ww', '-o', 'args=', '-p', String(pid)]);
      return {
        pid,
        args: commandLine?.split(' ').slice(1) ?? [],
        folder: /^fcwd\nn(.*)/m.exec(block)?.[1],
        files: [...block.matchAll(/^n(.*)/gm)].map(([, path = '']) => path),
      };
    }),
  );
}

/** The processes whose program's name begins with `name`. */
export async function runningPrograms(name: string): Promise<RunningProgram[]> {
  if (process.platform === 'win32') return [];
  return process.platform === 'linux' ? fromProc(name) : fromLsof(name);
}
