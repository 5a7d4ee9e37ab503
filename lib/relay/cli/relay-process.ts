import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { replyOf, sendToRelay } from '../server/hook-client';
import { spawnRelay } from '../server/spawn-relay';
import { buildId, installProgram } from '../state/installed-program';
import { LOG_FILE } from '../state/paths';
import { type RunState, readRunState } from '../state/run-state';

const PING_TIMEOUT_MS = 3_000;
const POLL_MS = 25;

export type RunningRelay = RunState & { isResponding: boolean };

/** The relay that holds the hook socket. The run state alone may be from before a reboot. */
export async function findRelay(): Promise<RunningRelay | undefined> {
  const signal = AbortSignal.timeout(PING_TIMEOUT_MS);
  const isResponding = await sendToRelay({ ping: true }, signal)
    .then(replyOf)
    .then(Boolean, () => false);
  const state = readRunState();
  return state && (isResponding || signal.aborted) ? { ...state, isResponding } : undefined;
}

export async function stopRelay({ pid, isResponding }: RunningRelay): Promise<void> {
  process.kill(pid, isResponding ? 'SIGTERM' : 'SIGKILL');
  while (await findRelay()) await setTimeout(POLL_MS);
}

/** Leaves a healthy relay of this build alone, and replaces any other. */
export async function ensureRelay(port?: number): Promise<RunningRelay> {
  installProgram();
  const running = await findRelay();
  const isOnPort = !port || port === running?.port;
  if (running?.isResponding && running.build === buildId() && isOnPort) return running;
  if (running) await stopRelay(running);

  const child = spawnRelay(port);
  for (;;) {
    const hasExited = child.exitCode !== null || child.signalCode !== null;
    const started = await findRelay();
    if (started) return started;
    if (hasExited) throw new Error(`The relay did not start. ${readFileSync(LOG_FILE, 'utf8')}`);
    await setTimeout(POLL_MS);
  }
}
