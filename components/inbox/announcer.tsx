import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import { count } from '@/lib/model/text';
import { sessionName } from '../requests/card-heading';

/** Tells a screen reader about requests that arrive while the page is open. */
export function Announcer({ inbox }: { inbox: InboxClient }): JSX.Element {
  const waiting = inbox.ready.value ? inbox.waiting.value : undefined;
  const known = useRef<Set<string> | undefined>(undefined);
  const [news, setNews] = useState({ key: '', text: '' });

  useEffect(() => {
    const [first, ...more] = waiting?.filter(({ key }) => known.current?.has(key) === false) ?? [];
    known.current = waiting && new Set(waiting.map(({ key }) => key));
    if (!first) return;
    const others = more.length > 0 ? `, and ${count(more.length, 'other')}` : '';
    setNews({ key: first.key, text: `New request from ${sessionName(first.source)}${others}.` });
  }, [waiting]);

  return (
    <div class="visually-hidden" aria-live="polite">
      <span key={news.key}>{news.text}</span>
    </div>
  );
}
