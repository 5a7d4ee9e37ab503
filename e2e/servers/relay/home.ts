import { execFile } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import which from 'which';

export const IS_WINDOWS = process.platform === 'win32';
export const RELAY_PROGRAM = resolve('.output/relay/session-companion.cjs');
/** The only programs of this machine that a test's processes find, besides Node. */
const SYSTEM_PROGRAMS =
  'sh bash env git tmux ip unshare cat touch sleep rm mv ls grep sed uname ps bwrap socat curl';

export interface Output {
  code: number;
  stdout: string;
  stderr: string;
}

export function linkIn({ stdout, stderr }: Output): string {
  const link = /http:\/\/\S+/.exec(stdout)?.[0];
  if (!link) throw new Error(`The setup printed no link.\n${stdout}${stderr}`);
  return link;
}

/** Without `USERPROFILE`, Windows would use the real home. Without `reg`, its registry is out of reach. */
function windowsVariables(home: string, bin: string, tmp: string): Record<string, string> {
  const { SYSTEMROOT = '', COMSPEC = '', PATHEXT = '' } = process.env;
  const PATH = [bin, dirname(process.execPath)].join(delimiter);
  return { USERPROFILE: home, TEMP: tmp, TMP: tmp, PATH, SYSTEMROOT, COMSPEC, PATHEXT };
}

/** A throwaway home and project, with an environment that holds nothing of this machine's. */
export class Home {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'relay-')));
  readonly project = join(this.root, 'shop');
  readonly folder: string;
  readonly env: Record<string, string>;

  constructor(name = 'home') {
    this.folder = join(this.root, name);
    const [bin, tmp] = [join(this.root, 'bin'), join(this.root, 'tmp')];
    for (const folder of [this.folder, this.project, bin, tmp])
      mkdirSync(folder, { recursive: true });
    for (const program of IS_WINDOWS ? [] : ['node', ...SYSTEM_PROGRAMS.split(' ')]) {
      const path = program === 'node' ? process.execPath : which.sync(program, { nothrow: true });
      if (path) symlinkSync(path, join(bin, program));
    }
    this.env = {
      HOME: this.folder,
      PATH: bin,
      TMPDIR: tmp,
      TMUX_TMPDIR: tmp,
      SHELL: join(bin, 'bash'),
      TERM: 'xterm-256color',
      LANG: 'C.UTF-8',
      ...(IS_WINDOWS && windowsVariables(this.folder, bin, tmp)),
    };
  }

  /** `~/` is the home, and any other relative path is in the project. */
  path(file: string): string {
    return file.startsWith('~/') ? join(this.folder, file.slice(2)) : resolve(this.project, file);
  }

  write(file: string, content: string | object, mode?: number): void {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(
      this.path(file),
      typeof content === 'string' ? content : JSON.stringify(content),
      { mode },
    );
  }

  /** Puts a shell script on the PATH, to stand in for a program. */
  addProgram(name: string, script: string): string {
    const path = join(this.root, 'bin', name);
    this.write(path, `#!/bin/sh\n${script}\n`, 0o755);
    return path;
  }

  /** Nothing if there is no such file. */
  read(file: string): string | undefined {
    return existsSync(this.path(file)) ? readFileSync(this.path(file), 'utf8') : undefined;
  }

  run(program: string, ...args: string[]): Promise<Output> {
    return this.runWithInput('', program, ...args);
  }

  runWithInput(input: string, program: string, ...args: string[]): Promise<Output> {
    return new Promise((done) => {
      execFile(program, args, { cwd: this.project, env: this.env }, (error, stdout, stderr) =>
        done({ code: error ? Number(error.code) || 1 : 0, stdout, stderr }),
      )
        .stdin?.on('error', () => {})
        .end(input);
    });
  }

  /** The built `session-companion` command. */
  companion(...args: string[]): Promise<Output> {
    return this.run('node', RELAY_PROGRAM, ...args);
  }

  /** Resolves to the pairing link. */
  async setUp(): Promise<string> {
    return linkIn(await this.companion('setup', '--port', '0'));
  }

  async pairingLink(): Promise<string> {
    return (await this.companion('pair')).stdout.trim();
  }

  relayPid(): number {
    return JSON.parse(this.read('~/.session-companion/relay.json') ?? '{}').pid;
  }

  async close(): Promise<void> {
    await this.companion('stop');
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}
