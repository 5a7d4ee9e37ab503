import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { readDraft, saveDraft, watchDrafts } from '@/lib/storage/drafts';

/** One listener serves every draft on the page, since each would be handed every change. */
const receivers = new Map<(value: unknown) => void, string>();
watchDrafts((changed, value) => {
  for (const [receive, key] of receivers) if (key === changed) receive(value);
});

/** What the person has typed. It is stored on every change, and shared by all open pages. */
export function useDraft<Draft extends object>(
  key: string,
): [Partial<Draft>, (change: Partial<Draft>) => void] {
  const latest = useRef<Partial<Draft>>({});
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
    void saveDraft(key, latest.current);
  }

  return [draft, edit];
}
