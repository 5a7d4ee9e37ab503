const BUDGET_MS = 200;
/** Enough for an ordinary edit, however much the diffs before it took. */
const MIN_MS = 5;

let spentMs = 0;

/** Gives `work` a time limit. All diffs of one render share it, so that fifty cannot stall a page. */
export function withinBudget<T>(work: (timeoutMs: number) => T): T {
  const start = performance.now();
  const result = work(Math.max(MIN_MS, BUDGET_MS - spentMs));
  spentMs += performance.now() - start;
  setTimeout(() => {
    spentMs = 0;
  });
  return result;
}
