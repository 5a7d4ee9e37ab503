import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { reviewUrl } from '@/lib/browser/page/links';
import type { EndedTurn } from '@/lib/model/inbox';
import { Icon, IconButton } from '../../ui/icon';
import type { FileEntryProps } from './file-entry';
import { ReviewBody } from './review-body';
import { onReviewKey } from './review-keys';
import { Totals } from './totals';
import { useReview } from './use-review';

/** Past either, a review reads better in a tab than in the popup. */
const LARGE = { files: 10, lines: 400 };

interface Props extends Pick<FileEntryProps, 'onQuote'> {
  turn: EndedTurn;
  /** The card is on screen or about to be, so its totals are worth reading. */
  isNear: boolean;
  isOpen: boolean;
  onToggle(): void;
}

/** A card's Changes: one line of totals, which opens to the files and the commands. */
export function Changes({ turn, isNear, isOpen, onToggle, onQuote }: Props): JSX.Element {
  const root = useRef<HTMLDivElement>(null);
  const [state, retry] = useReview(turn, isNear || isOpen);
  const [showsAll, setShowsAll] = useState(false);
  const review = state.phase === 'read' ? state.review : undefined;
  const { files = [], added = 0, removed = 0 } = review ?? {};
  const isLarge = files.length > LARGE.files || added + removed > LARGE.lines;
  const toTab = { href: reviewUrl(turn.key), target: '_blank', rel: 'noreferrer' };

  useLayoutEffect(() => {
    if (!isOpen) return;
    // The server may have come back since the read that failed.
    if (state.phase === 'failed') retry();
    root.current?.scrollIntoView({ block: 'nearest' });
  }, [isOpen]);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: The keys come from the buttons inside.
    <div ref={root} class="changes stack tight" data-optional onKeyDown={onReviewKey}>
      <div class="changes-bar">
        <button type="button" class="changes-toggle" aria-expanded={isOpen} onClick={onToggle}>
          <Icon name="chevron" />
          <b>Changes</b> {review && <Totals review={review} />}
        </button>
        {isOpen && files.length > 1 && (
          <IconButton
            icon={showsAll ? 'fold' : 'unfold'}
            label={showsAll ? 'Close every diff' : 'Open every diff'}
            onClick={() => setShowsAll(!showsAll)}
          />
        )}
        {files.length > 0 && (
          <a class="icon-button to-tab" {...toTab} title="Review in a tab">
            <Icon name="window" />
            <span class="visually-hidden">Review in a tab</span>
          </a>
        )}
      </div>
      {isOpen && isLarge && (
        <p class="large-change hint">
          This is a large change. <a {...toTab}>Open it in a tab</a>
        </p>
      )}
      {isOpen && (
        <ReviewBody state={state} startsOpen={showsAll} onRetry={retry} onQuote={onQuote} />
      )}
    </div>
  );
}
