import type { ComponentProps, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { call } from '@/lib/browser/page/inbox-client';
import type { EndedTurn } from '@/lib/model/inbox';
import type { SendResult } from '@/lib/model/request';
import { oneLine } from '@/lib/model/text';
import { VisibleText } from '../content/visible-text';
import { SessionLinks } from '../requests/card-context';
import { sessionName } from '../requests/card-heading';
import { DeliveryNotice } from '../requests/delivery-notice';
import type { AnswerGuard } from '../requests/guard/use-answer-guard';
import type { Action } from '../requests/keys/types';
import { answeredHere, RESTARTED, RESULT_TEXT } from '../requests/send-answer';
import { setTypedText, useTypedText } from '../requests/typed-text';
import { report } from '../ui/status-line';
import { useDraft } from '../ui/use-draft';
import { GoToTerminal } from './go-to-terminal';
import { MessageBox } from './message-box';
import { returnToQuoted } from './quote-into';

interface Props {
  turn: EndedTurn;
  /** For a card that can move under the pointer. */
  guard?: AnswerGuard;
  /** Lines of a diff are on show, and can be quoted. */
  canQuote: boolean;
}

/** The reply to a turn, and the other ways to deal with it. Typing redraws nothing else. */
export function ReplyForm({ turn, guard, canQuote }: Props): JSX.Element {
  const { key, source, reply } = turn;
  const form = useRef<HTMLDivElement>(null);
  const [{ text = '' }, edit] = useDraft<{ text: string }>(key);
  const [attempt, setAttempt] = useState<SendResult | 'sending'>();
  const sending = attempt === 'sending' || turn.sending;
  const session = sessionName(source);
  useTypedText(key, session, text);

  // The form can lie over the diff, whose lines must then scroll clear of it.
  useLayoutEffect(() => {
    const { current } = form;
    if (canQuote)
      current?.parentElement?.style.setProperty('--reply-height', `${current.offsetHeight + 8}px`);
  }, [canQuote, text]);

  async function send(): Promise<void> {
    if (!text.trim()) return focusBox();
    setAttempt('sending');
    // The session may run again, and this card go, before the result is known.
    answeredHere.add(key);
    const result = await call('reply', key, text).catch(() => RESTARTED);
    answeredHere.delete(key);
    setAttempt(result);
    setTypedText(key, session, result.status === 'done' ? '' : text);
    const name = oneLine(session, 40);
    // The focus has moved on, and the card's own notice may be out of view.
    if (result.status === 'done') report(`Sent your reply to ${name}`);
    else report(`${RESULT_TEXT[result.status]}: ${name}`, true);
  }

  const focusBox = (): void => form.current?.querySelector('textarea')?.focus();
  function pressing(action: Action, run: () => void): ComponentProps<'button'> {
    if (guard) return guard.button({ ...action, isSending: sending }, run, focusBox);
    return { 'aria-disabled': sending, onClick: () => sending || run() };
  }
  const lacks = text.trim() ? undefined : 'Type a reply, or press Esc and Delete to mark it done.';

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: The key comes from the box inside.
    <div ref={form} class="actions" data-optional onKeyDown={returnToQuoted}>
      {!reply && (
        <p class="hint">
          <VisibleText text={whyNoReply(turn)} />
        </p>
      )}
      {(reply || text) && (
        <MessageBox
          label="Reply"
          placeholder={canQuote ? 'Reply, or click a line to quote it' : 'Reply'}
          value={text}
          readOnly={sending}
          onInput={(typed) => edit({ text: typed })}
          onSend={guard ? undefined : send}
        />
      )}
      <div class="row">
        {reply && (
          <button
            type="button"
            class="primary"
            aria-description={reply.consequence}
            title={reply.consequence}
            {...pressing({ id: 'reply', label: 'Send', role: 'accept', lacks }, send)}
          >
            Send
          </button>
        )}
        <button
          type="button"
          {...pressing({ id: 'done', label: 'Done', role: 'refuse' }, () =>
            call('dismissTurn', key),
          )}
        >
          Done
        </button>
        <GoToTerminal session={turn} terminal={source.terminal} />
        {sending && <span class="hint">Sending…</span>}
        <SessionLinks source={source} session={turn} />
      </div>
      {attempt !== 'sending' && !sending && (
        <DeliveryNotice result={lastFailure(turn) ?? attempt} />
      )}
    </div>
  );
}

function whyNoReply({ source, isSessionGone }: EndedTurn): string {
  if (isSessionGone) return 'This session has closed, so it cannot take a reply.';
  const place = source.url && !source.terminal ? (source.agent ?? source.server) : 'its terminal';
  return `This session cannot take a reply from here. Reply in ${place}.`;
}

/** The background also knows of replies that were sent from a page that has since closed. */
function lastFailure({ failure, unconfirmed }: EndedTurn): SendResult | undefined {
  return failure ? { status: unconfirmed ? 'unknown' : 'failed', message: failure } : undefined;
}
