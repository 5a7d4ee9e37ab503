import type { MarkdownNode } from './tree';

/** An ordinary text takes a few milliseconds. The rest is for a worker to start on a busy machine. */
const TIMEOUT_MS = 3_000;

export interface Job {
  source: string;
  /** Not called for a source that is too slow or too complex. */
  onParsed(nodes: MarkdownNode[]): void;
}

const waiting = new Set<Job>();
let worker: Worker | undefined;
let isBusy = false;

/**
 * Some texts take the parser minutes, no count of their marks tells which, and only a worker can be
 * stopped. Returns a function that withdraws the job.
 */
export function parseInWorker(job: Job): () => void {
  waiting.add(job);
  queueMicrotask(runNext);
  return () => waiting.delete(job);
}

function runNext(): void {
  if (isBusy || waiting.size === 0) return;
  // A slow text is a long one, and should not hold up the others.
  const job = [...waiting].reduce((a, b) => (b.source.length < a.source.length ? b : a));

  function finish(nodes?: MarkdownNode[]): void {
    clearTimeout(timer);
    isBusy = false;
    if (waiting.delete(job) && nodes) job.onParsed(nodes);
    runNext();
  }

  const timer = setTimeout(() => {
    worker?.terminate();
    worker = undefined;
    finish();
  }, TIMEOUT_MS);
  isBusy = true;
  worker ??= new Worker('/markdown-worker.js');
  worker.onmessage = ({ data }: MessageEvent<MarkdownNode[] | undefined>): void => finish(data);
  worker.postMessage(job.source);
}
