/** With the streams, this stays within the six connections that a browser gives one origin. */
const LANES = 2;

/** Works through items in order, a few at a time. After a failure it starts no more, and rejects. */
export async function fewAtOnce<T>(items: T[], work: (item: T) => Promise<void>): Promise<void> {
  const queue = [...items];
  const failures: unknown[] = [];
  async function lane(): Promise<void> {
    while (queue.length > 0 && failures.length === 0) {
      await work(queue.shift() as T).catch((error) => failures.push(error));
    }
  }
  await Promise.all(Array.from({ length: LANES }, lane));
  if (failures.length > 0) throw failures[0];
}
