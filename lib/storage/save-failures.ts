import { browser } from 'wxt/browser';

const RETRY_MS = 5_000;
/** In `storage.session`, which is memory, and so still works when the disk is full. */
const WORKER_KEY = 'unsaved';

interface Write {
  /** In words, to follow "cannot save": "drafts", "History". */
  what: string;
  run(): Promise<unknown>;
}

type Listener = (unsaved: string[]) => void;

/** By id, the latest write of this page or worker that has yet to succeed. */
const latest = new Map<string, Write>();
/** By id, what has failed and not been saved since. */
const failed = new Map<string, string>();
const listeners = new Set<Listener>();

function announce(): void {
  for (const listener of listeners) listener([...new Set(failed.values())]);
}

async function attempt(id: string, write: Write): Promise<void> {
  if (latest.get(id) !== write) return;
  try {
    await write.run();
    if (latest.get(id) === write) latest.delete(id);
    if (failed.delete(id)) announce();
  } catch (error) {
    setTimeout(() => void attempt(id, write), RETRY_MS);
    if (failed.has(id) || !latest.has(id)) return;
    console.warn(`Could not save ${write.what}.`, error);
    failed.set(id, write.what);
    announce();
  }
}

/**
 * Runs a write, and again every few seconds while it fails, as on a full disk. Pages say meanwhile
 * what is not saved. A later write with the same `id` takes its place. Never rejects.
 */
export function saveOrRetry(
  what: string,
  run: Write['run'],
  id: string = crypto.randomUUID(),
): Promise<void> {
  const write = { what, run };
  latest.set(id, write);
  return attempt(id, write);
}

/** For the worker: lets pages know what it cannot save. An earlier worker's writes ended with it. */
export function shareSaveFailures(): void {
  const share: Listener = (unsaved) => void browser.storage.session.set({ [WORKER_KEY]: unsaved });
  listeners.add(share);
  announce();
}

/** For a page: reports what it or the worker cannot save, now and after each change. */
export function watchSaveFailures(listener: Listener): void {
  let ofWorker: string[] = [];
  listeners.add((own) => listener([...new Set([...own, ...ofWorker])]));
  async function read(): Promise<void> {
    ofWorker = ((await browser.storage.session.get(WORKER_KEY))[WORKER_KEY] ?? []) as string[];
    announce();
  }
  browser.storage.session.onChanged.addListener((changes) => WORKER_KEY in changes && void read());
  void read();
}
