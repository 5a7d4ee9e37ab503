import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { prepareCodex } from '@/e2e/servers/codex/real';
import { Home } from '@/e2e/servers/relay/home';
import { spawnProgram } from '../../platform/programs';
import { connectThrough } from '../../platform/unix-socket';
import { socketOf } from './daemon-watch';
import { DaemonConnection } from './rpc';

test('the route for Windows, through Codex’s own proxy, joins a daemon and knows a dead one', async () => {
  const home = new Home();
  const codex = await prepareCodex(home);
  const options = { env: home.env, cwd: home.project, stdio: 'ignore' } as const;
  const daemon = spawnProgram('codex', ['app-server', '--listen', 'unix://'], options);
  onTestFinished(async () => {
    daemon.kill('SIGKILL');
    await codex.close();
    rmSync(home.root, { recursive: true, force: true, maxRetries: 10 });
  });
  const socket = socketOf(home.path('~/.codex'));
  await vi.waitUntil(() => existsSync(socket), 30_000);
  const environment = Object.entries(home.env).map((entry) => entry.join('='));
  const proxy = ['env', '-i', ...environment, 'codex', 'app-server', 'proxy', '--sock', socket];
  const connect = () => new DaemonConnection(connectThrough(proxy), () => {});

  const connection = connect();
  await connection.initialize();
  expect(await connection.call('thread/loaded/list', {})).toMatchObject({ data: [] });
  daemon.kill('SIGKILL');
  await Promise.all([once(daemon, 'exit'), connection.closed]);
  await expect(connect().initialize()).rejects.toMatchObject({ code: 'ECONNREFUSED' });
});
