/** Runs one job at the earliest time that anyone asked for. */
export function scheduleEarliest(job: () => void): (withinMs: number) => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let dueAt = Number.POSITIVE_INFINITY;
  return (withinMs) => {
    const wantedAt = Date.now() + withinMs;
    if (wantedAt >= dueAt) return;
    clearTimeout(timer);
    dueAt = wantedAt;
    timer = setTimeout(() => {
      dueAt = Number.POSITIVE_INFINITY;
      job();
    }, withinMs);
  };
}
