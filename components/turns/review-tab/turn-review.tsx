import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { EndedTurn } from '@/lib/model/inbox';
import { oneLine } from '@/lib/model/text';
import { UnsentNotes } from '../../inbox/queue/unsent-notes';
import { sessionName } from '../../requests/card-heading';
import { ReviewBody } from '../changes/review-body';
import { onReviewKey } from '../changes/review-keys';
import { Totals } from '../changes/totals';
import { useReview } from '../changes/use-review';
import { summarizeTurn } from '../outcome';
import { quoteInto } from '../quote-into';
import { ReplyForm } from '../reply-form';
import { TurnHeading } from '../turn-heading';
import { TurnStory } from '../turn-story';
import { FileNav } from './file-nav';
import '../../requests/request-card.css';
import '../turn.css';

/** A turn with every diff open, a list of its files beside them, and the reply below. */
export function TurnReview({ turn, isGone }: { turn: EndedTurn; isGone: boolean }): JSX.Element {
  const page = useRef<HTMLElement>(null);
  const summary = useMemo(() => summarizeTurn(turn), [turn]);
  const [state, retry] = useReview(turn);
  const [isWhole, setWhole] = useState(false);
  const [picked, setPicked] = useState<{ index: number }>();
  const canQuote = turn.reply !== undefined && !isGone;
  const session = sessionName(turn.source);

  useEffect(() => {
    document.title = `Changes: ${oneLine(session, 60)}`;
  }, [session]);

  useLayoutEffect(() => {
    const entry = picked && page.current?.querySelectorAll('.changed-file')[picked.index];
    entry?.scrollIntoView();
    entry?.querySelector('button')?.focus({ preventScroll: true });
  }, [picked]);

  return (
    <main ref={page} class="turn-review">
      <header>
        <h1 class="visually-hidden">Changes</h1>
        <TurnHeading turn={turn} summary={summary} />
      </header>
      <nav aria-label="Files">
        {state.phase === 'read' && (
          <>
            <Totals review={state.review} />
            <FileNav
              files={state.review.files}
              current={picked?.index}
              onPick={(index) => setPicked({ index })}
            />
          </>
        )}
      </nav>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: The keys come from the buttons inside. */}
      <div class="scroller" onKeyDown={onReviewKey}>
        <div class="stack">
          <div class="box stack">
            <TurnStory {...{ turn, summary, isWhole }} isNear onShowWhole={() => setWhole(true)} />
          </div>
          <ReviewBody
            state={state}
            startsOpen
            minFiles={(picked?.index ?? 0) + 1}
            onRetry={retry}
            onQuote={canQuote ? (line, file) => quoteInto(page.current, line, file) : undefined}
          />
        </div>
      </div>
      {isGone ? <Gone turnKey={turn.key} /> : <ReplyForm turn={turn} canQuote={canQuote} />}
    </main>
  );
}

/** Takes the reply's place, and hands back what was typed in it and not sent. */
function Gone({ turnKey }: { turnKey: string }): JSX.Element {
  return (
    <div class="actions">
      <p role="alert">This turn no longer waits.</p>
      <UnsentNotes cards={[]} only={turnKey} />
    </div>
  );
}
