import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { inboxUrl } from '@/lib/browser/page/links';
import type { WaitingRequest } from '@/lib/model/inbox';
import { lazy } from '../ui/lazy';

const RequestCard = lazy<{ waiting: WaitingRequest }>(
  async () => (await import('../requests/request-card')).RequestCard,
);

export function WaitingCard({ waiting }: { waiting: WaitingRequest }): JSX.Element {
  const card = useRef<HTMLDivElement>(null);
  // An answered card leaves the focus to its pane, and never to the next card's buttons.
  useLayoutEffect(() => {
    const element = card.current;
    return () => {
      if (element?.contains(document.activeElement))
        element.closest<HTMLElement>('[tabindex]')?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <div ref={card} class="stack tight waiting-card">
      <RequestCard waiting={waiting} />
      <a class="hint" href={inboxUrl({ request: waiting.key })} target="_blank" rel="noreferrer">
        Open in the inbox
      </a>
    </div>
  );
}
