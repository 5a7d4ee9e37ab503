import type { JSX } from 'preact';
import { inboxUrl } from '@/lib/browser/page/links';
import type { WaitingRequest } from '@/lib/model/inbox';
import { lazy } from '../ui/lazy';

const RequestCard = lazy<{ waiting: WaitingRequest }>(
  async () => (await import('../requests/request-card')).RequestCard,
);

export function WaitingCard({ waiting }: { waiting: WaitingRequest }): JSX.Element {
  return (
    <div class="stack tight waiting-card">
      <RequestCard waiting={waiting} />
      <a class="hint" href={inboxUrl({ request: waiting.key })} target="_blank" rel="noreferrer">
        Open in the inbox
      </a>
    </div>
  );
}
