import { exists, isRunning } from '../platform/process';

const POLL_MS = 1_000;
/** Telling a process that died uncollected from a live one takes a file read, so that is done less often. */
const THOROUGH_EVERY = 4;

const watched = new Set<{ pid: number; onExit(): void }>();
let polls = 0;

// One timer serves all processes, so that many sessions wake the relay no more often than one.
setInterval(() => {
  const isAlive = ++polls % THOROUGH_EVERY === 0 ? isRunning : exists;
  for (const one of watched) {
    if (isAlive(one.pid)) continue;
    watched.delete(one);
    one.onExit();
  }
}, POLL_MS).unref();

/** Calls `onExit` soon after the process's end. Returns a function that stops watching. */
export function watchProcess(pid: number, onExit: () => void): () => void {
  const one = { pid, onExit };
  watched.add(one);
  return () => watched.delete(one);
}
