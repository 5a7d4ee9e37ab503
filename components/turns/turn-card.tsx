import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { call } from '@/lib/browser/page/inbox-client';
import type { EndedTurn } from '@/lib/model/inbox';
import type { SendResult } from '@/lib/model/request';
import { oneLine } from '@/lib/model/text';
import { Markdown } from '../content/markdown';
import { VisibleText } from '../content/visible-text';
import { ENDINGS } from '../inbox/queue/summary';
import { TextBox } from '../requests/body/text-box';
import { SessionLinks } from '../requests/card-context';
import { CardHeading, sessionName } from '../requests/card-heading';
import { DeliveryNotice } from '../requests/delivery-notice';
import { useAnswerGuard } from '../requests/guard/use-answer-guard';
import { onCardKey } from '../requests/keys/card-keys';
import { answeredHere, RESTARTED } from '../requests/send-answer';
import { setTypedText, useTypedText } from '../requests/typed-text';
import { report } from '../ui/status-line';
import { useDraft } from '../ui/use-draft';

/** A turn that ended: what the agent said last or why it failed, and a box to reply in. */
export function TurnCard({ turn }: { turn: EndedTurn }): JSX.Element {
  const { key, source, ending, message, error, reply } = turn;
  const card = useRef<HTMLElement>(null);
  const guard = useAnswerGuard(card, turn.endedAt);
  const { steadiness } = guard;
  const [{ text = '' }, edit] = useDraft<{ text: string }>(key);
  const [attempt, setAttempt] = useState<SendResult | 'sending'>();
  const sending = attempt === 'sending';
  const session = sessionName(source);
  useTypedText(key, session, text);

  async function send(): Promise<void> {
    if (!text.trim()) return card.current?.querySelector('textarea')?.focus();
    setAttempt('sending');
    // The session may run again, and this card go, before the result is known.
    answeredHere.add(key);
    const result = await call('reply', key, text).catch(() => RESTARTED);
    answeredHere.delete(key);
    setAttempt(result);
    setTypedText(key, session, result.status === 'done' ? '' : text);
    if (result.status !== 'done') return;
    edit({ text: '' });
    report(`Sent your reply to ${oneLine(session, 40)}`);
  }

  return (
    <section
      ref={card}
      class="card"
      tabIndex={-1}
      aria-label={`${session}: ${ENDINGS[ending].kind}`}
      data-key={key}
      data-parts
      onKeyDown={(event) => onCardKey(event, { steadiness, takesText: true })}
    >
      <CardHeading source={source} since={turn.endedAt} title={ENDINGS[ending].kind} />
      {message && <Markdown source={message} />}
      {error && (
        <p class="notice danger prose" dir="auto">
          <VisibleText text={error} />
        </p>
      )}
      <div class="actions" data-optional>
        {reply && (
          <TextBox
            label="Reply"
            value={text}
            readOnly={sending}
            onInput={(typed) => edit({ text: typed })}
          />
        )}
        <div class="row">
          {reply && (
            <button
              type="button"
              class="primary"
              aria-disabled={sending || steadiness.unsteady}
              aria-description={reply.consequence}
              title={reply.consequence}
              data-role="accept"
              onClick={(event) => sending || guard.press(event, 'no', send)}
            >
              Send
            </button>
          )}
          <button
            type="button"
            aria-disabled={sending || steadiness.unsteady}
            data-role="refuse"
            onClick={(event) => sending || guard.press(event, 'no', () => call('dismissTurn', key))}
          >
            Done
          </button>
          {sending && <span class="hint">Sending…</span>}
          <SessionLinks source={source} session={turn} />
        </div>
        {!sending && <DeliveryNotice result={attempt} />}
      </div>
    </section>
  );
}
