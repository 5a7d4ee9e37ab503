import { rmSync } from 'node:fs';
import { agents } from '../agents';
import { Hub } from '../core/hub';
import { makePrivateFolder } from '../state/files';
import { buildId } from '../state/installed-program';
import { Pairings } from '../state/pairings';
import { enterSocketFolder, STATE_FOLDER } from '../state/paths';
import { profilesOf } from '../state/profiles';
import { readRunState, writeRunState } from '../state/run-state';
import { type BrowserServer, serveBrowsers } from './browser-server';
import { serveHooks } from './hook-server';

const DEFAULT_PORT = 17_420;

/** Paired browsers know the last port, so only a first start may move to a free one by itself. */
async function listen(hub: Hub, wantedPort: number | undefined): Promise<BrowserServer> {
  const pairings = new Pairings(STATE_FOLDER);
  const port = wantedPort ?? readRunState()?.port;
  try {
    return await serveBrowsers(hub, pairings, port ?? DEFAULT_PORT);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    if (port === undefined) return serveBrowsers(hub, pairings, 0);
    throw new Error(
      `Port ${port} is in use. Free it, or run “session-companion setup --port N” and pair again.`,
    );
  }
}

/** Runs the relay in this process, until a signal ends it. Resolves to its port. */
export async function startRelay(wantedPort?: number): Promise<number> {
  makePrivateFolder(STATE_FOLDER);
  const hub = new Hub();
  // The port comes first: of two relays that start at once, only one gets it.
  const browsers = await listen(hub, wantedPort);
  const watchers = new Map(agents.map((agent) => [agent.id, agent.watch(hub, profilesOf(agent))]));
  const build = buildId();
  const saveRunState = (): void =>
    writeRunState({
      build,
      pid: process.pid,
      port: browsers.port,
      connected: browsers.connected(),
      agents: Object.fromEntries([...watchers].map(([id, watcher]) => [id, watcher.status()])),
    });
  saveRunState();

  const socket = enterSocketFolder();
  // A relay that was killed leaves its socket behind.
  if (process.platform !== 'win32') rmSync(socket, { force: true });
  const onPing = (): void => {
    browsers.dropRevoked();
    saveRunState();
  };
  const hooks = await serveHooks(socket, { watchers, onPing });

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      hooks.close();
      process.exit();
    });
  }
  // An error in one session's events must not cost the others their relay.
  process.on('uncaughtException', (error) => console.error(error));
  return browsers.port;
}
