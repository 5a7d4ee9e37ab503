import { useEffect, useRef, useState } from 'preact/hooks';
import { readDraft, saveDraft } from '@/lib/storage/drafts';

/** What the person has typed, stored on every change and brought back when the page reopens. */
export function useDraft<Draft extends object>(
  key: string,
): [Partial<Draft>, (change: Partial<Draft>) => void] {
  const latest = useRef<Partial<Draft>>({});
  const [draft, setDraft] = useState(latest.current);

  useEffect(() => {
    void readDraft<Partial<Draft>>(key).then((stored) => {
      if (!stored) return;
      latest.current = { ...stored, ...latest.current };
      setDraft(latest.current);
    });
  }, [key]);

  function edit(change: Partial<Draft>): void {
    latest.current = { ...latest.current, ...change };
    setDraft(latest.current);
    void saveDraft(key, latest.current);
  }

  return [draft, edit];
}
