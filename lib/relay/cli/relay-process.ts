import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { agents } from '../agents';
import { isRunning } from '../platform/process';
import { findRelay, type RunningRelay } from '../server/find-relay';
import { spawnRelay } from '../server/spawn-relay';
import { portError } from '../server/start-relay';
import { buildId, installProgram } from '../state/installed-program';
import { LOG_FILE } from '../state/paths';
import { savedProfiles } from '../state/profiles';

const POLL_MS = 25;
const STOP_TIMEOUT_MS = 3_000;

async function hasEnded(pid: number): Promise<boolean> {
  const timeout = AbortSignal.timeout(STOP_TIMEOUT_MS);
  while (isRunning(pid) && !timeout.aborted) await setTimeout(POLL_MS);
  return !isRunning(pid);
}

export async function stopRelay({ pid, isResponding }: RunningRelay): Promise<void> {
  for (const signal of isResponding ? ['SIGTERM', 'SIGKILL'] : ['SIGKILL']) {
    process.kill(pid, signal);
    if (await hasEnded(pid)) return;
  }
  throw new Error(`The relay (process ${pid}) did not stop.`);
}

async function checkPortIsFree(port: number): Promise<void> {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening').catch((error) => Promise.reject(portError(port, error)));
  await once(server.close(), 'close');
}

async function startInBackground(port?: number): Promise<RunningRelay> {
  const child = spawnRelay(port);
  for (;;) {
    const hasExited = child.exitCode !== null || child.signalCode !== null;
    const started = await findRelay();
    if (started) return started;
    if (hasExited) throw new Error(`The relay did not start. ${readFileSync(LOG_FILE, 'utf8')}`);
    await setTimeout(POLL_MS);
  }
}

function isUpToDate({ isResponding, build, profiles }: RunningRelay): boolean {
  const watchesAll = agents.flatMap(savedProfiles).every((profile) => profiles.includes(profile));
  return isResponding && build === buildId() && watchesAll;
}

/** Leaves an up-to-date relay alone, and replaces any other. A port that is taken changes nothing. */
export async function ensureRelay(port?: number): Promise<RunningRelay> {
  installProgram();
  const running = await findRelay();
  if (!running) return startInBackground(port);
  const newPort = port && port !== running.port ? port : undefined;
  if (newPort) await checkPortIsFree(newPort);
  else if (isUpToDate(running)) return running;
  await stopRelay(running);
  return startInBackground(newPort);
}
