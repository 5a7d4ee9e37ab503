import { useState } from 'preact/hooks';
import { addressRefusal, requestHost } from '@/lib/browser/page/host-access';
import { call } from '@/lib/browser/page/inbox-client';
import { originOf } from '@/lib/model/address';
import type { Connection, Manifest } from '@/lib/model/connection';
import { type StoredSettings, updateSettings } from '@/lib/storage/settings';
import type { Result } from '../result-notice';
import {
  applyEdits,
  type Credentials,
  currentOf,
  type Edits,
  putConnection,
  validate,
} from './connection-edits';

interface FormState {
  typed: Credentials;
  result?: Result;
  edit(change: Edits): void;
  test(): Promise<void>;
  /** Resolves to whether it was saved. */
  save(): Promise<boolean>;
}

export function useConnectionForm(
  initial: Connection,
  manifest: Manifest,
  stored: StoredSettings,
): FormState {
  const [edits, setEdits] = useState<Edits>({});
  const [last, setLast] = useState<{ values: string; result: Result }>();
  const current = currentOf(initial, stored.settings, stored.secrets);
  const typed = applyEdits(current, edits);
  const valid = validate(typed, manifest);

  // A result is shown only beside the values that it is about, however late it arrives.
  const values = JSON.stringify(valid);
  const show = (result: Result): void => setLast({ values, result });
  const fail = (text: string): undefined => void show({ tone: 'danger', text });
  const edit = (change: Edits): void =>
    setEdits({ ...edits, ...change, options: { ...edits.options, ...change.options } });

  async function prepare(): Promise<Credentials | undefined> {
    if (typeof valid === 'string') return fail(valid);
    const { url } = valid.connection;
    // Takes a pasted sign-in link's token off the screen.
    if (edits.url !== undefined) edit({ url });
    const isNewServer = originOf(url) !== originOf(current.connection.url);
    const problem = (isNewServer && addressRefusal(url)) || (await requestHost(url));
    return problem ? fail(problem) : valid;
  }

  async function test(): Promise<void> {
    const ready = await prepare();
    if (!ready) return;
    show({ text: 'Testing…' });
    const problem = await call('testConnection', ready.connection, ready.secret).catch(() => ({
      message: 'The extension restarted during the test. Try again.',
    }));
    if (problem) fail(problem.message);
    else show({ tone: 'good', text: `It works: ${manifest.label} answered.` });
  }

  async function save(): Promise<boolean> {
    if (!(await prepare())) return false;
    try {
      await updateSettings((settings, secrets) => {
        const merged = validate(applyEdits(currentOf(initial, settings, secrets), edits), manifest);
        if (typeof merged === 'string') throw new Error(merged);
        putConnection(merged, settings, secrets);
      });
      return true;
    } catch (error) {
      fail((error as Error).message);
      return false;
    }
  }

  return { typed, result: last?.values === values ? last.result : undefined, edit, test, save };
}
