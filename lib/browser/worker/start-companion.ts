import { browser } from 'wxt/browser';
import { backends } from '@/lib/backends';
import type { ResolvedConnection } from '@/lib/engine/resolved-connection';
import { Companion, type Saved } from '@/lib/inbox/companion';
import { rejectDuplicates, resolveConnection } from '@/lib/inbox/resolve-connection';
import { hostPattern } from '@/lib/model/address';
import type { Connection } from '@/lib/model/connection';
import { settleDrafts, settleMessages } from '@/lib/storage/drafts';
import { LogWriter } from '@/lib/storage/event-log/writer';
import { recordHistory } from '@/lib/storage/history';
import { saveOrRetry, shareSaveFailures } from '@/lib/storage/save-failures';
import { readSettings, updateSettings } from '@/lib/storage/settings';
import { readWorkerState, saveWorkerState } from '@/lib/storage/worker-state';
import { showBadge } from './badge';
import { notifier } from './notifications';
import type { Pages } from './pages';
import { postFromTab } from './tab-post';

/** Wakes a sleeping or killed worker. Half a minute is the shortest that browsers allow. */
const CHECK_ALARM = { name: 'check', periodInMinutes: 0.5 };

export function resolveStored(connection: Connection, secret: string): Promise<ResolvedConnection> {
  return resolveConnection(connection, secret, backends, (url) =>
    browser.permissions.contains({ origins: [hostPattern(url)] }),
  );
}

/** The one start-up path, whether the browser has just opened or the worker was killed. */
export async function startCompanion(pages: Pages): Promise<Companion> {
  shareSaveFailures();
  const companion: Companion = new Companion(
    {
      fetch: (url, init) => fetch(url, init),
      postFromTab,
      log: new LogWriter(),
      notifier,
      showBadge,
      publish: () => pages.publish(companion),
      keepAwake: () => void browser.runtime.getPlatformInfo(),
      save: saveWorkerState,
      saveSecret: (connectionId, secret) =>
        updateSettings((_settings, secrets) => {
          secrets[connectionId] = secret;
        }),
      onDrafts: (outcomes) => void saveOrRetry('drafts', () => settleMessages(outcomes)),
      onSettled(settled) {
        void saveOrRetry('drafts', () => settleDrafts(settled));
        void saveOrRetry('History', () => recordHistory(settled));
      },
    },
    (await readWorkerState()) as Saved,
  );
  await applySettings(companion);
  return companion;
}

export async function applySettings(companion: Companion): Promise<void> {
  // In turn, so that an earlier change cannot be applied after a later one.
  await navigator.locks.request('apply-settings', async () => {
    const { settings, secrets, problem } = await readSettings();
    if (problem) return companion.distrustSettings(problem);
    const secretOf = new Map(Object.entries(secrets));
    const resolved = settings.connections.map((c) => resolveStored(c, secretOf.get(c.id) ?? ''));
    companion.configure(settings, rejectDuplicates(await Promise.all(resolved)));
    void setCheckAlarm(settings.connections.some(({ paused }) => !paused));
  });
}

async function setCheckAlarm(wanted: boolean): Promise<void> {
  const { name, periodInMinutes } = CHECK_ALARM;
  if (!wanted) await browser.alarms.clear(name);
  // Creating it again would put off its next tick.
  else if (!(await browser.alarms.get(name)))
    await browser.alarms.create(name, { periodInMinutes });
}
