import { expect, test } from 'vitest';
import { pass, useFakeClock } from '@/lib/inbox/testing/rig';
import { type QueuedRead, ReadQueue } from './read-queue';

function queue(fails = false) {
  useFakeClock();
  const ran: string[] = [];
  const reads = new ReadQueue({
    signal: new AbortController().signal,
    lanes: () => 2,
    onProgress() {},
    async run({ key }) {
      ran.push(key);
      await new Promise((resolve) => setTimeout(resolve, 10));
      if (fails) throw new Error('No');
    },
  });
  /** Offers the same reads at each of many checks. */
  const offer = async (checks: number, ...wanted: Omit<QueuedRead, 'run'>[]) => {
    for (let check = 0; check < checks; check++) {
      reads.replace(wanted as QueuedRead[], false);
      await pass(500);
    }
  };
  return { reads, ran, offer };
}

test('runs a read once for each revision', async () => {
  const { ran, offer } = queue();
  await offer(5, { key: 'a', revision: '1' });
  await offer(5, { key: 'a', revision: '2' });
  expect(ran).toEqual(['a', 'a']);
});

test('reads only a few again in each check, however many are old', async () => {
  const { ran, offer } = queue();
  const wanted = Array.from({ length: 1_000 }, (_, n) => ({ key: `${n}`, maxAgeMs: 2_000 }));
  await offer(12, ...wanted);
  expect(new Set(ran).size).toBe(1_000);
  ran.length = 0;
  await offer(10, ...wanted);
  expect(ran).toHaveLength(40);
});

test('retries a failing read ever more rarely, and not at all once it is unwanted', async () => {
  const { ran, offer } = queue(true);
  await offer(1_200, { key: 'a' });
  const tries = ran.length;
  expect(tries > 5 && tries < 15).toBe(true);
  await offer(1_200);
  expect(ran).toHaveLength(tries);
});

test('gives up on a read that only an event asked for', async () => {
  const { reads, ran, offer } = queue(true);
  reads.add([{ key: 'a' } as QueuedRead]);
  await offer(1_200);
  expect(ran).toHaveLength(5);
});

test('runs a read again that an event asks for while it is under way', async () => {
  const { reads, ran } = queue();
  for (let n = 0; n < 3; n++) reads.add([{ key: 'a' } as QueuedRead]);
  await pass(100);
  expect(ran).toEqual(['a', 'a']);
});

test('runs a read once although a check comes while it is under way', async () => {
  const { reads, ran, offer } = queue();
  reads.add([{ key: 'a' } as QueuedRead]);
  await offer(3);
  expect(ran).toEqual(['a']);
});
