import { expect, onTestFinished, test, vi } from 'vitest';
import { readText } from './http';

test('a long backlog is read with breaks, in which timers run', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const chunks = Array.from({ length: 50 }, () => new TextEncoder().encode('text'));
  const body = new ReadableStream({
    start(controller) {
      for (const chunk of chunks) controller.enqueue(chunk);
      controller.close();
    },
  });
  let [read, readBeforeTimer] = [0, chunks.length];
  setTimeout(() => {
    readBeforeTimer = read;
  });
  await readText(new Response(body), () => {
    read++;
    vi.setSystemTime(Date.now() + 5);
  });
  expect([readBeforeTimer, read]).toEqual([4, 50]);
});
