import { execFile, execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { Output } from '../servers/relay/home';

const NODE_VERSION = '20.20.0';
/** With a space and a letter beyond ASCII, as real ones have. */
export const HOME = String.raw`C:\users\Test Üser`;
export const NODE = String.raw`C:\Program Files\nodejs\node.exe`;
export const TOOLS = String.raw`C:\tools`;

/** `WINDOWS_NODE` names a `node.exe`. Without it, micromamba fetches conda-forge's once. */
function windowsNode(): string {
  const folder = resolve(`.cache/node-windows-${NODE_VERSION}`);
  const node = process.env.WINDOWS_NODE ?? join(folder, 'node.exe');
  if (!existsSync(node)) {
    const what = [
      '-c',
      'conda-forge',
      '--platform',
      'win-64',
      '--no-deps',
      `nodejs=${NODE_VERSION}`,
    ];
    execFileSync('micromamba', ['create', '-yq', '-p', folder, ...what], { stdio: 'inherit' });
  }
  return node;
}

/** A throwaway Windows 10 under Wine, with Node, the built package and a stand-in for Claude Code. */
export class Wine {
  private readonly root = mkdtempSync(join(tmpdir(), 'wine-'));
  private readonly env = {
    PATH: process.env.PATH,
    HOME: this.root,
    LANG: 'C.UTF-8',
    WINEPREFIX: join(this.root, 'prefix'),
    WINEDEBUG: '-all',
    // Wine would offer to download these two.
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
  };

  static start(): Wine {
    const wine = new Wine();
    execFileSync('wine', ['winecfg', '-v', 'win10'], { env: wine.env, stdio: 'ignore' });
    cpSync(windowsNode(), wine.path(NODE));
    cpSync(join(import.meta.dirname, 'tools'), wine.path(TOOLS), { recursive: true });
    for (const part of ['relay', 'chrome-mv3']) {
      cpSync(`.output/${part}`, wine.path(`C:/package/${part}`), { recursive: true });
    }
    wine.write(`${TOOLS}/claude.cmd`, '@node "%~dp0claude.cjs" %*\r\n');
    wine.write(`${HOME}/shop/README.md`, '');
    return wine;
  }

  /** Where Wine keeps a file of drive C, or of a network share. */
  path(windowsPath: string): string {
    const path = windowsPath.replaceAll('\\', '/').replace(/^C:/, 'drive_c');
    return join(this.env.WINEPREFIX, path.replace(/^\/\//, 'dosdevices/unc/'));
  }

  write(windowsPath: string, text: string): void {
    mkdirSync(dirname(this.path(windowsPath)), { recursive: true });
    writeFileSync(this.path(windowsPath), text);
  }

  read(windowsPath: string): string {
    return readFileSync(this.path(windowsPath), 'utf8');
  }

  /** Runs a line in `cmd`. Node under Wine cannot use a Unix pipe, so `run.cjs` works with files. */
  async run(line: string, input = ''): Promise<Output> {
    const job = `C:/jobs/${randomUUID()}.json`;
    const env = {
      USERPROFILE: HOME,
      PATH: `${TOOLS};C:\\Program Files\\nodejs;C:\\windows\\system32`,
    };
    this.write(job, JSON.stringify({ line, input, env, cwd: `${HOME}\\shop` }));
    const command = 'exec wine "$@" </dev/null >/dev/null 2>&1';
    const args = ['-c', command, 'sh', NODE, `${TOOLS}\\run.cjs`, job];
    await promisify(execFile)('sh', args, { env: this.env });
    return JSON.parse(this.read(job));
  }

  /** Ends the programs of this prefix alone. */
  async close(): Promise<void> {
    await promisify(execFile)('wineserver', ['-k'], { env: this.env }).catch(() => {});
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}
