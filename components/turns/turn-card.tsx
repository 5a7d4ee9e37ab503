import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { EndedTurn } from '@/lib/model/inbox';
import { sessionName } from '../requests/card-heading';
import { useAnswerGuard } from '../requests/guard/use-answer-guard';
import { shortcutOf } from '../requests/keys/keyboard';
import { lazy } from '../ui/lazy';
import { summarizeTurn } from './outcome';
import { quoteInto } from './quote-into';
import { ReplyForm } from './reply-form';
import { TurnHeading } from './turn-heading';
import { TurnStory } from './turn-story';
import { useIsNear } from './use-is-near';
import './turn.css';

const Changes = lazy(
  async () => (await import('./changes/changes')).Changes,
  <div class="changes-placeholder" data-optional />,
);

export interface TurnCardProps {
  turn: EndedTurn;
  /** The card may stay empty until it is scrolled near. */
  canWait: boolean;
}

/** A turn that ended: how it went, what it changed, and a box to reply in. */
export function TurnCard({ turn, canWait }: TurnCardProps): JSX.Element {
  const card = useRef<HTMLElement>(null);
  const guard = useAnswerGuard(card, { content: turn.endedAt, takesText: true });
  const summary = useMemo(() => summarizeTurn(turn), [turn]);
  const isNear = useIsNear(card);
  const [isWhole, setWhole] = useState(false);
  const [showsChanges, setShowsChanges] = useState(false);

  function onKeyDown(event: KeyboardEvent): void {
    const key = shortcutOf(event);
    if (key === 'arrowright' && event.target === card.current) {
      setShowsChanges(true);
      setWhole(true);
      card.current?.querySelector<HTMLElement>('.changes-toggle')?.focus();
    } else if (key === 'arrowleft') {
      setShowsChanges(false);
      setWhole(false);
      card.current?.focus();
    }
  }

  return (
    <section
      ref={card}
      class="card turn"
      tabIndex={-1}
      aria-label={`${sessionName(turn.source)}: ${summary.kind}`}
      data-key={turn.key}
      data-parts
      onKeyDown={onKeyDown}
    >
      {(isNear || !canWait) && (
        <>
          <TurnHeading turn={turn} summary={summary} />
          <TurnStory {...{ turn, summary, isNear, isWhole }} onShowWhole={() => setWhole(true)} />
          {turn.hasWork && (
            <Changes
              turn={turn}
              isNear={isNear}
              isOpen={showsChanges}
              onToggle={() => setShowsChanges(!showsChanges)}
              onQuote={turn.reply && ((line, file) => quoteInto(card.current, line, file))}
            />
          )}
          <ReplyForm turn={turn} guard={guard} canQuote={turn.hasWork && showsChanges} />
        </>
      )}
    </section>
  );
}
