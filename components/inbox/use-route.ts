import { useLayoutEffect, useState } from 'preact/hooks';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import { isTextBox } from '../requests/keys/keyboard';

const VIEWS = ['Inbox', 'Sessions', 'History'] as const;
export type View = (typeof VIEWS)[number];

export interface Route {
  view: View;
  /** The card or the session to go to. It is a new object each time. */
  reveal?: { key: string };
}

function routeOf(search: string): Route {
  const query = new URLSearchParams(search);
  const key = query.get('request') ?? query.get('session');
  return { view: query.has('session') ? 'Sessions' : 'Inbox', reveal: key ? { key } : undefined };
}

/** The view to show, by the page's address, a clicked notification, or a link to the inbox itself. */
export function useRoute(inbox: InboxClient): [Route, (route: Route) => void] {
  const [route, setRoute] = useState(() => routeOf(location.search));
  const reveal = inbox.reveal.value;

  useLayoutEffect(() => {
    if (reveal) setRoute({ view: 'Inbox', reveal });
  }, [reveal]);

  useLayoutEffect(() => {
    function onClick(event: MouseEvent): void {
      const link = (event.target as Element).closest<HTMLAnchorElement>('a[href^="/popup.html?"]');
      if (!link) return;
      event.preventDefault();
      setRoute(routeOf(link.search));
    }
    addEventListener('click', onClick);
    return () => removeEventListener('click', onClick);
  }, []);

  return [route, setRoute];
}

/** Ctrl with an arrow goes to the view on that side. No letter could, since on most cards it is text. */
export function useViewKeys(view: View, onSelect: (view: View) => void): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const step = event.key === 'ArrowRight' ? 1 : event.key === 'ArrowLeft' ? -1 : 0;
      const next = VIEWS[VIEWS.indexOf(view) + step];
      if (!step || !next || !(event.ctrlKey || event.metaKey) || isTextBox(event.target)) return;
      event.preventDefault();
      onSelect(next);
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [view]);
}
