import { expect, onTestFinished, test, vi } from 'vitest';
import { saveOrRetry, watchSaveFailures } from './save-failures';

test('a write that fails is named until it works, and only the latest with its id is tried again', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  let unsaved: string[] = [];
  watchSaveFailures((what) => {
    unsaved = what;
  });
  const disk = { isFull: true, written: [] as string[] };
  const write = (text: string) => async () => {
    if (disk.isFull) throw new Error('No space');
    disk.written.push(text);
  };

  await saveOrRetry('drafts', write('he'), 'a');
  await saveOrRetry('drafts', write('hello'), 'a');
  await saveOrRetry('History', write('row 1'));
  await saveOrRetry('History', write('row 2'));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(unsaved).toEqual(['drafts', 'History']);

  disk.isFull = false;
  await vi.advanceTimersByTimeAsync(60_000);
  expect([unsaved, disk.written]).toEqual([[], ['hello', 'row 1', 'row 2']]);
});
