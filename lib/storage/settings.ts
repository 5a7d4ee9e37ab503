import * as v from 'valibot';
import { browser } from 'wxt/browser';
import type { Connection } from '@/lib/model/connection';
import type { Secrets, Settings } from '@/lib/model/settings';
import { parseSettings, type ReadSettings } from './settings-format';

const SET_ASIDE = 'set-aside:';

const secretsSchema = v.optional(v.record(v.string(), v.string()), {});

export interface StoredSettings extends ReadSettings {
  secrets: Secrets;
}

export async function readSettings(): Promise<StoredSettings> {
  const stored = await browser.storage.local.get(['settings', 'secrets']);
  const read = parseSettings(stored.settings);
  const secrets = v.safeParse(secretsSchema, stored.secrets);
  if (secrets.success) return { ...read, secrets: secrets.output };
  return {
    ...read,
    secrets: {},
    problem: read.problem ?? 'The stored keys and passwords are damaged.',
  };
}

/** Calls back after each change, from any page. */
export function onSettingsChange(listener: () => void): void {
  browser.storage.local.onChanged.addListener((changes) => {
    if ('settings' in changes || 'secrets' in changes) listener();
  });
}

/** Calls back now, and after each change. */
export function watchSettings(onRead: (stored: StoredSettings) => void): void {
  const read = (): void => void readSettings().then(onRead);
  onSettingsChange(read);
  read();
}

/** Edits what is stored. Rejects, changing nothing, if that is damaged or too new to understand. */
export function updateSettings<Result>(
  edit: (settings: Settings, secrets: Secrets) => Result,
): Promise<Result> {
  // Popup and options page may both be writing.
  return navigator.locks.request('settings', async () => {
    const { settings, secrets, problem } = structuredClone(await readSettings());
    if (problem) throw new Error(problem);
    const result = edit(settings, secrets);
    await browser.storage.local.set({ settings, secrets });
    return result;
  });
}

export function updateConnection(
  id: string,
  edit: (connection: Connection) => void,
): Promise<void> {
  return updateSettings(({ connections }) => {
    const connection = connections.find((candidate) => candidate.id === id);
    if (connection) edit(connection);
  });
}

/** The way out of unusable settings, taken only at the user's word. Nothing is erased. */
export async function setSettingsAside(): Promise<void> {
  const stored = await browser.storage.local.get(['settings', 'secrets']);
  await browser.storage.local.set({ [SET_ASIDE + new Date().toISOString()]: stored });
  await browser.storage.local.remove(['settings', 'secrets']);
}

/** The storage keys of settings that were set aside. They may hold keys and passwords. */
export async function setAsideKeys(): Promise<string[]> {
  const keys = Object.keys(await browser.storage.local.get(null));
  return keys.filter((key) => key.startsWith(SET_ASIDE));
}

/** Keeps the secrets from scripts that we inject into tabs, in browsers that can. */
export async function restrictStorageAccess(): Promise<void> {
  if (import.meta.env.FIREFOX) return;
  try {
    await browser.storage.local.setAccessLevel({ accessLevel: 'TRUSTED_CONTEXTS' });
  } catch {
    // Older versions of Chrome have no access level for `storage.local`.
  }
}
