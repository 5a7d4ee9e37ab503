import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type HomeSettings, prepareHome } from './home';
import { startScriptedModel } from './scripted-model';
import { ServerProcess } from './server-process';

/** Its `project` is a git repository on the branch `trunk`, and not its working directory. */
export interface RealOpenCode extends ServerProcess {
  home: string;
  /** Another process with the same home and password, in a new worktree. It is not yet listening. */
  addTerminal(branch: string): Promise<ServerProcess>;
  /** Ends every process, and removes the home. */
  close(): Promise<void>;
}

/** Given port 0, OpenCode would first try 4096, where the developer's own may be expected. */
export async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** The real server with a scripted model: offline, on loopback, in a throwaway home. */
export async function startOpenCode(
  permission: object = { bash: 'ask', edit: 'ask' },
  { program = 'opencode', config }: Partial<Pick<HomeSettings, 'program' | 'config'>> = {},
): Promise<RealOpenCode> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), `${program}-`)));
  const project = join(home, 'café shop');
  const model = await startScriptedModel();
  const env = prepareHome(home, { program, modelUrl: model.url, permission, config });
  const shared = { program, env, password: `pässword-${randomUUID()}` };
  mkdirSync(project);
  const git = (...args: string[]): Buffer => execFileSync('git', args, { cwd: project, env });
  git('init', '--quiet', '--initial-branch=trunk');
  git('-c', 'user.name=Test', '-c', 'user.email=', 'commit', '--allow-empty', '--message=Start');

  const first = new ServerProcess({ ...shared, port: await freePort(), cwd: home, project });
  const processes = [await first.listen()];
  return Object.assign(first, {
    home,
    async addTerminal(branch: string): Promise<ServerProcess> {
      const cwd = join(home, branch);
      git('worktree', 'add', '--quiet', cwd);
      const terminal = new ServerProcess({ ...shared, port: await freePort(), cwd, project: cwd });
      processes.push(terminal);
      return terminal;
    },
    async close(): Promise<void> {
      await Promise.all(processes.map((each) => each.kill()));
      model.close();
      rmSync(home, { recursive: true, force: true });
    },
  });
}
