/** An ordinary text takes a few milliseconds. The rest is for a worker to start on a busy machine. */
const TIMEOUT_MS = 3_000;

interface Job<Input, Output> {
  input: Input;
  /** Smaller jobs go first, since a slow job is a large one. */
  size: number;
  /** Not called for a job that is too slow, or for which the worker has no result. */
  onDone(output: Output): void;
}

/**
 * Some texts take a parser minutes, nothing tells which beforehand, and only a worker can be stopped.
 * Gives a function that queues a job for the script at `url`, and returns one that withdraws the job.
 */
export function stoppableWorker<Input, Output>(
  url: string,
): (job: Job<Input, Output>) => () => void {
  const waiting = new Set<Job<Input, Output>>();
  let worker: Worker | undefined;
  let isBusy = false;

  function runNext(): void {
    if (isBusy || waiting.size === 0) return;
    const job = [...waiting].reduce((a, b) => (b.size < a.size ? b : a));

    function finish(output?: Output): void {
      clearTimeout(timer);
      isBusy = false;
      if (waiting.delete(job) && output) job.onDone(output);
      runNext();
    }

    const timer = setTimeout(() => {
      worker?.terminate();
      worker = undefined;
      finish();
    }, TIMEOUT_MS);
    isBusy = true;
    worker ??= new Worker(url);
    worker.onmessage = ({ data }: MessageEvent<Output | undefined>): void => finish(data);
    worker.postMessage(job.input);
  }

  return (job) => {
    waiting.add(job);
    queueMicrotask(runNext);
    return () => waiting.delete(job);
  };
}
