import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { count } from '@/lib/model/text';
import { unshownIn } from './shown';
import type { AnswerGuard } from './use-answer-guard';

/** About three screens. With more than this left, the person may choose not to read it. */
const MANY_ROWS = 80;

/** Says why a yes was held back, and keeps count of what is left to read. */
export function UnreadNotice({ guard }: { guard: AnswerGuard }): JSX.Element | null {
  const heldBack = guard.heldBack.value;
  const [rows, setRows] = useState(1);

  useEffect(() => {
    if (!heldBack) return;
    const recount = (): void => {
      const unshown = unshownIn(heldBack.card);
      setRows(Math.ceil(unshown.reduce((sum, stretch) => sum + stretch.rows, 0)));
    };
    recount();
    addEventListener('scroll', recount, true);
    return () => removeEventListener('scroll', recount, true);
  }, [heldBack]);

  if (!heldBack) return null;
  return (
    <div class="unread row spread hint">
      {rows > 0
        ? 'Not answered yet. Read on, or press again for the next page.'
        : 'That is all of it. Press again to answer.'}
      {rows > MANY_ROWS && (
        <button
          type="button"
          class="small danger"
          aria-disabled={guard.unsteady}
          onClick={guard.acceptUnread}
        >
          Accept with {count(rows, 'line')} unread
        </button>
      )}
    </div>
  );
}
