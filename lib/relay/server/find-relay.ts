import { type RunState, readRunState } from '../state/run-state';
import { replyOf, sendToRelay } from './hook-client';

const PING_TIMEOUT_MS = 3_000;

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
