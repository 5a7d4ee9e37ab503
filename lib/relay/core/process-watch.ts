import { isRunning } from '../platform/process';

const POLL_MS = 1_000;

const watched = new Set<{ pid: number; onExit(): void }>();

// One timer serves all processes, so that many sessions wake the relay no more often than one.
setInterval(() => {
  for (const one of watched) {
    if (isRunning(one.pid)) continue;
    watched.delete(one);
    one.onExit();
  }
}, POLL_MS).unref();

/** Calls `onExit` within a second of the process's end. Returns a function that stops watching. */
export function watchProcess(pid: number, onExit: () => void): () => void {
  const one = { pid, onExit };
  watched.add(one);
  return () => watched.delete(one);
}
