import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import type { SavedTurns } from '@/lib/model/saved-turns';
import { readDraft } from './drafts';
import { watchSaveFailures } from './save-failures';
import { readWorkerState, saveWorkerState } from './worker-state';

const { local } = fakeBrowser.storage;
/** Version 1, as it is stored. Every later release must read this. */
const TURNS: SavedTurns = {
  url: 'http://127.0.0.1:4174',
  since: 1_000,
  marks: [['s1', { name: 't1', endedAt: 2_000, concludedAt: 2_100, at: 2_100 }]],
  waiting: [
    {
      key: 'c1/s1#2100',
      sessionId: 's1',
      lastTurn: 't1',
      ending: 'finished',
      endedAt: 2_000,
      message: 'All green.',
      stillRunning: [],
      source: { server: 'Desk', ancestry: ['Fix checkout'] },
      hasWork: true,
    },
  ],
  closed: [],
  orders: [],
};

beforeEach(() => void fakeBrowser.reset());

test('what release 1.1.0 stored opens whole, and stays so once turns are saved', async () => {
  const released = {
    waiting: { version: 1, requests: { server: [{ key: 'c1/s1/a', sessionId: 's1', since: 5 }] } },
    dismissed: { version: 1, keys: ['c1/s1/trust'] },
    'draft:c1/s1': { version: 1, savedAt: 9, value: { text: 'Half a reply', attemptId: 'x' } },
  };
  await local.set(released);
  const state = await readWorkerState();
  expect(state).toEqual({ seen: released.waiting.requests, dismissed: ['c1/s1/trust'], turns: {} });
  saveWorkerState({ ...state, turns: { c1: TURNS } });
  expect(await local.get(null)).toEqual({
    ...released,
    turns: { version: 1, connections: { c1: TURNS } },
  });
  expect(await readDraft('c1/s1')).toMatchObject({ text: 'Half a reply' });
});

test('one connection’s damaged turns cost no other’s', async () => {
  const connections = { c1: TURNS, c2: { ...TURNS, waiting: [{ key: 7 }] }, c3: null };
  await local.set({ turns: { version: 1, connections } });
  expect((await readWorkerState()).turns).toEqual({ c1: TURNS });
});

test('turns that a later release wrote are left alone', async () => {
  const turns = { version: 2, whatever: true };
  await local.set({ turns });
  expect((await readWorkerState()).turns).toEqual({});
  saveWorkerState({ turns: { c1: TURNS } });
  expect(await local.get('turns')).toEqual({ turns });
});

test('a full disk is reported and erases nothing, and the latest turns are saved once it has room', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const reports: string[][] = [];
  watchSaveFailures((unsaved) => reports.push(unsaved));
  await local.set({ turns: { version: 1, connections: { c1: TURNS } } });
  await readWorkerState();
  const full = vi.spyOn(local, 'set').mockRejectedValue(new Error('FILE_ERROR_NO_SPACE'));
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  for (const since of [1, 2]) saveWorkerState({ turns: { c1: { ...TURNS, since } } });
  await vi.advanceTimersByTimeAsync(60_000);
  expect([reports.at(-1), (await readWorkerState()).turns]).toEqual([
    ['waiting turns'],
    { c1: TURNS },
  ]);
  full.mockRestore();
  await vi.advanceTimersByTimeAsync(10_000);
  expect([reports.at(-1), (await readWorkerState()).turns?.c1.since]).toEqual([[], 2]);
});
