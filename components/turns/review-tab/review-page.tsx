import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import type { EndedTurn } from '@/lib/model/inbox';
import { SaveNotice } from '../../ui/save-notice';
import { StatusLine } from '../../ui/status-line';
import { TurnReview } from './turn-review';
import './review-page.css';

/** One turn in a tab of its own. It stays readable after the turn has left the inbox. */
export function ReviewPage(props: { inbox: InboxClient; turnKey: string }): JSX.Element {
  const { inbox, turnKey } = props;
  const waiting = inbox.turns.value.find(({ key }) => key === turnKey);
  const known = useRef<EndedTurn>(undefined);
  known.current = waiting ?? known.current;
  return (
    <div class="review-page">
      {known.current ? (
        <TurnReview turn={known.current} isGone={!waiting} />
      ) : (
        <main class="list-note muted">
          {inbox.ready.value && <h1>This turn no longer waits.</h1>}
        </main>
      )}
      <SaveNotice />
      <footer>
        <StatusLine />
      </footer>
    </div>
  );
}
