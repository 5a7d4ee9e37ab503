import { beforeEach, expect, test, vi } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import { eraseAbandonedDrafts, readDraft, saveDraft } from './drafts';
import { readSettings, updateSettings } from './settings';
import { exportable, mergeImported, readSettingsFile } from './settings-file';
import { parseSettings } from './settings-format';

const DESK = { id: 'c1', kind: 'talos', name: 'Desk', url: 'http://127.0.0.1:4174' };
const { local } = fakeBrowser.storage;
const settingsWith = (...connections: object[]) =>
  structuredClone(parseSettings({ version: 1, connections }).settings);

beforeEach(() => {
  fakeBrowser.reset();
  vi.useRealTimers();
  vi.stubGlobal('navigator', {
    locks: { request: (_name: string, work: () => unknown) => work() },
  });
});

test('alerts for finish and failure are on for a new install only', async () => {
  await updateSettings(() => {});
  expect((await readSettings()).settings.alerts).toMatchObject({ onFinish: true, onFailure: true });
  for (const settings of [{ version: 1 }, { version: 1, alerts: {} }]) {
    await local.set({ settings });
    const { alerts } = (await readSettings()).settings;
    expect(alerts).toMatchObject({ onFinish: false, onFailure: false });
  }
});

test('format 1 opens with defaults, and a save keeps keys that are not ours', async () => {
  await local.set({
    settings: { version: 1, connections: [{ ...DESK, colour: 'red' }], mine: 1 },
    secrets: { c1: 'key' },
  });
  await updateSettings(({ alerts }) => {
    alerts.onFinish = true;
  });
  expect(await readSettings()).toMatchObject({
    settings: {
      mine: 1,
      connections: [{ ...DESK, colour: 'red', paused: false }],
      alerts: { onFinish: true },
      log: { maxDays: 7, maxMegabytes: 256 },
    },
    secrets: { c1: 'key' },
  });
});

test.each([
  [{ settings: { version: 2 } }, 'newer'],
  [{ settings: { version: 1, connections: [DESK, DESK] } }, 'two share one id'],
  [{ settings: 'text' }, 'damaged'],
  [{ secrets: { c1: 5 } }, 'keys and passwords are damaged'],
])('%j is reported and left alone', async (stored, words) => {
  await local.set(stored);
  await expect(updateSettings(() => {})).rejects.toThrow(words);
  expect(await local.get(null)).toEqual(stored);
});

test('an export drops credentials in an address, and reads back with a BOM and CRLF', async () => {
  const exported = exportable(settingsWith({ ...DESK, url: `${DESK.url}/?token=abc` }));
  const text = `\uFEFF${JSON.stringify(exported, null, 2).replaceAll('\n', '\r\n')}`;
  expect(await readSettingsFile(new Blob([text]))).toEqual(settingsWith(DESK));
});

test.each([
  ['', 'empty'],
  ['{"version": 1,', 'not JSON'],
  ['null', 'no list of connections'],
  ['{"version": 1, "decisions": []}', 'no list of connections'],
  ['{"version": 2, "connections": []}', 'newer'],
  [' '.repeat(2 ** 20 + 1), 'over 1 MB'],
])('bad file %# is refused with its cause', async (text, cause) => {
  await expect(readSettingsFile(new Blob([text]))).rejects.toThrow(cause);
});

test('an import keeps other connections, doubles none, and moves no secret to another server', () => {
  const team = { id: 'c2', kind: 'noorden', name: 'Team', url: 'https://team.example' };
  const kept = { ...team, id: 'c3', url: 'https://kept.example' };
  const current = settingsWith(DESK, team, kept);
  const secrets = { c1: 'one', c2: 'two', c3: 'three' };
  mergeImported(
    settingsWith(
      { ...DESK, id: 'new', name: 'Renamed' },
      { ...team, url: 'https://other.example' },
    ),
    current,
    secrets,
  );
  expect(current).toEqual(
    settingsWith({ ...DESK, name: 'Renamed' }, { ...team, url: 'https://other.example' }, kept),
  );
  expect(secrets).toEqual({ c1: 'one', c3: 'three' });
});

test('only drafts untouched for 90 days are erased', async () => {
  await saveDraft('old', { text: 'a' });
  vi.setSystemTime(Date.now() + 91 * 86_400_000);
  await saveDraft('new', { text: 'b' });
  await eraseAbandonedDrafts();
  expect([await readDraft('old'), await readDraft('new')]).toEqual([undefined, { text: 'b' }]);
});
