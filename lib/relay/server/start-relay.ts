import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { COMMAND } from '@/lib/protocol/relay';
import type { Agent, AgentWatcher } from '../agent';
import { agents } from '../agents';
import { isPolling } from '../core/folder-watch';
import { Hub } from '../core/hub';
import { messageOf } from '../core/refusal';
import { makePrivateFolder } from '../state/files';
import { buildId } from '../state/installed-program';
import { Pairings } from '../state/pairings';
import { STATE_FOLDER } from '../state/paths';
import { profilesOf } from '../state/profiles';
import { readRunState, writeRunState } from '../state/run-state';
import { describeRelay } from './about';
import { type BrowserServer, serveBrowsers } from './browser-server';
import { findRelay } from './find-relay';
import { serveHooks } from './hook-server';

const DEFAULT_PORT = 17_420;
/** Outlasts the 10 s after which the lock of a relay that died while starting is taken over. */
const LOCK_RETRIES = { retries: 300, factor: 1, minTimeout: 50 };

export function portError(port: number, error: unknown): Error {
  const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
  const cause = isTaken ? 'is in use' : `cannot be opened (${messageOf(error)})`;
  return new Error(
    `Port ${port} ${cause}. Free it, or run “${COMMAND} setup --port N” and pair again.`,
  );
}

/** Paired browsers know the last port, so only a first start may move to a free one by itself. */
async function listen(hub: Hub, wantedPort: number | undefined): Promise<BrowserServer> {
  const pairings = new Pairings(STATE_FOLDER);
  const serve = (port: number): Promise<BrowserServer> =>
    serveBrowsers({ hub, pairings, about: () => describeRelay(hub, agents) }, port);
  const port = wantedPort ?? readRunState()?.port;
  if (port === undefined) return serve(DEFAULT_PORT).catch(() => serve(0));
  return serve(port).catch((error) => Promise.reject(portError(port, error)));
}

/** An agent that cannot be watched must not cost the others their relay. */
function watch(agent: Agent, hub: Hub, profiles: string[]): AgentWatcher {
  try {
    return agent.watch(hub, profiles);
  } catch (error) {
    hub.setProblem(agent.name, `${agent.name} cannot be watched. ${messageOf(error)}`);
    return { status: () => `cannot be watched. ${messageOf(error)}` };
  }
}

async function start(wantedPort: number | undefined): Promise<number> {
  const hub = new Hub();
  const browsers = await listen(hub, wantedPort);
  const watchers = new Map(agents.map((agent) => [agent.id, watch(agent, hub, profilesOf(agent))]));
  const identity = {
    build: buildId(),
    pid: process.pid,
    port: browsers.port,
    profiles: agents.flatMap(profilesOf),
  };
  const saveRunState = (): void =>
    writeRunState({
      ...identity,
      connected: browsers.connected(),
      isPolling: isPolling(),
      agents: Object.fromEntries([...watchers].map(([id, watcher]) => [id, watcher.status()])),
    });
  saveRunState();

  const onPing = (): void => {
    browsers.dropRevoked();
    saveRunState();
  };
  const hooks = await serveHooks({ watchers, onPing });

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

/**
 * Runs the relay in this process, until a signal ends it. Resolves to its port. Relays start one
 * at a time, so of several that sessions start at once, the later ones find the first and reject.
 */
export async function startRelay(wantedPort?: number): Promise<number> {
  makePrivateFolder(STATE_FOLDER);
  const release = await lock(join(STATE_FOLDER, 'start'), {
    realpath: false,
    retries: LOCK_RETRIES,
  });
  try {
    const running = await findRelay();
    if (!running) return await start(wantedPort);
    throw new Error(
      `A relay is running already, on port ${running.port}. “${COMMAND} stop” ends it.`,
    );
  } finally {
    await release();
  }
}
