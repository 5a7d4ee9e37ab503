import { type ReadonlySignal, signal } from '@preact/signals';
import { releaseUnusedHosts } from '@/lib/browser/page/host-access';
import type { Connection, Manifest } from '@/lib/model/connection';
import { newConnection } from '@/lib/storage/connections';
import { report } from '../../ui/status-line';

const current = signal<Connection>();
let hasEdits = false;

/** The connection whose form is open. The page has one form at a time. */
export const editing: ReadonlySignal<Connection | undefined> = current;

export function openForm(connection: Connection): void {
  // Opening another form would throw away what was typed in this one.
  if (hasEdits) report('Save or cancel the open form first.');
  else current.value = connection;
}

export function openNewForm(kind: string, { defaultUrl = '' }: Manifest): void {
  openForm(newConnection({ kind, name: '', url: defaultUrl, options: {} }));
}

export function markEdited(): void {
  hasEdits = true;
}

export function closeForm(): void {
  current.value = undefined;
  hasEdits = false;
  void releaseUnusedHosts();
}
