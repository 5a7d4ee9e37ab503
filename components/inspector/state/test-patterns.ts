import type { PatternTester } from '@/lib/inspector/filter/search';

/** An ordinary expression gets through a batch in a few milliseconds. */
const TIMEOUT_MS = 2_000;
const STOPPED = 'That regular expression takes too long, and was stopped. Try a simpler one.';

let idle: Worker | undefined;

/** Only a worker can be stopped in the middle of a match. */
export const testPatterns: PatternTester = (...batch) =>
  new Promise((resolve, reject) => {
    const worker = idle ?? new Worker('/pattern-worker.js');
    idle = undefined;
    const giveUp = (): void => {
      worker.terminate();
      reject(new Error(STOPPED));
    };
    const timer = setTimeout(giveUp, TIMEOUT_MS);
    worker.onmessage = ({ data }: MessageEvent<boolean[]>): void => {
      clearTimeout(timer);
      idle?.terminate();
      idle = worker;
      resolve(data);
    };
    worker.postMessage(batch);
  });
