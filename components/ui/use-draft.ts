import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { readDraft, saveDraft, watchDrafts } from '@/lib/storage/drafts';
import { saveOrRetry } from '@/lib/storage/save-failures';

/** One listener serves every draft on the page, since each would be handed every change. */
const receivers = new Map<(value: unknown) => void, string>();
/** Drafts that are not stored yet, for a box that is drawn again while the disk is full. */
const unsaved = new Map<string, object>();
watchDrafts((changed, value) => {
  unsaved.delete(changed);
  for (const [receive, key] of receivers) if (key === changed) receive(value);
});

function save(key: string, draft: object): void {
  unsaved.set(key, draft);
  async function write(): Promise<void> {
    if (unsaved.get(key) === draft) await saveDraft(key, draft);
    if (unsaved.get(key) === draft) unsaved.delete(key);
  }
  void saveOrRetry('drafts', write, `draft:${key}`);
}

/** What the person has typed. It is stored on every change, and shared by all open pages. */
export function useDraft<Draft extends object>(
  key: string,
): [Partial<Draft>, (change: Partial<Draft>) => void] {
  const latest = useRef<Partial<Draft>>(unsaved.get(key) ?? {});
  const [draft, setDraft] = useState(latest.current);

  function show(value: unknown): void {
    latest.current = value ?? {};
    setDraft(latest.current);
  }

  useLayoutEffect(() => {
    void readDraft<object>(key).then((stored) => stored && show({ ...stored, ...latest.current }));
    receivers.set(show, key);
    return () => void receivers.delete(show);
  }, [key]);

  function edit(change: Partial<Draft>): void {
    show({ ...latest.current, ...change });
    save(key, latest.current);
  }

  return [draft, edit];
}
