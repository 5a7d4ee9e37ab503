import type { ComponentChildren, JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { ListedRequest } from '@/lib/browser/protocol';
import type { AgentRequest, Answer, Choice, SendResult } from '@/lib/model/request';
import { resolutionOf } from '@/lib/model/resolution';
import { oneLine, tail } from '@/lib/model/text';
import { VisibleText } from '../content/visible-text';
import { IconButton } from '../ui/icon';
import { report } from '../ui/status-line';
import { answerFrom } from './body/answer';
import { CardContext } from './card-context';
import { CardHeading, sessionName } from './card-heading';
import { Choices } from './choices';
import { DeliveryNotice } from './delivery-notice';
import { UnreadNotice } from './guard/unread-notice';
import { useAnswerGuard } from './guard/use-answer-guard';
import { onCardKey } from './keys/card-keys';
import { shortcutOf } from './keys/keyboard';
import { useQuestionKeys } from './keys/use-question-keys';
import { Preferences } from './preferences';
import { RequestContent } from './request-content';
import { RESULT_TEXT, sendAnswer } from './send-answer';
import { useCardDraft } from './use-card-draft';
import './request-card.css';

const YES = ['allowed', 'answered', 'approved'];

interface Props {
  waiting: ListedRequest;
  /** The card above already quotes the agent's last message. */
  continues?: boolean;
  /** Controls for the card's heading. */
  children?: ComponentChildren;
}

export function RequestCard({ waiting, continues, children }: Props): JSX.Element {
  const { key, request, source, connectionId } = waiting;
  const card = useRef<HTMLElement>(null);
  const form = useCardDraft(waiting);
  const guard = useAnswerGuard(card, { ...request, choices: undefined }, request.choices);
  const intercept = useQuestionKeys(request, form);
  const [showsContext, setShowsContext] = useState(false);
  const [tried, setTried] = useState(false);
  const [attempt, setAttempt] = useState<SendResult | 'sending'>();
  const sending = attempt === 'sending' || waiting.sending;

  async function send(choice: Choice, answer: Answer): Promise<void> {
    setAttempt('sending');
    const result = await sendAnswer(waiting, answer);
    setAttempt(result);
    const session = oneLine(sessionName(source), 40);
    if (result.status === 'failed' || result.status === 'unknown')
      report(`${RESULT_TEXT[result.status]}: ${session}`);
    else if (result.message) report(`${session}: ${result.message}`, true);
    else report(`Sent “${choice.label}” to ${session}`);
  }

  function choose(choice: Choice, event: MouseEvent): void {
    const meaning = YES.includes(resolutionOf(request.kind, choice)) ? 'yes' : 'no';
    if (sending) return;
    const answer = answerFrom(request, choice, form.draft);
    if (answer) guard.press(event, meaning, () => send(choice, answer));
    // Paging first would leave the cursor in a box that is already filled in.
    else if (!guard.steadiness.unsteady.peek()) pointOutFault();
  }

  function pointOutFault(): void {
    setTried(true);
    queueMicrotask(() => {
      const field = card.current?.querySelector('.fault')?.closest('.stack');
      field?.querySelector<HTMLElement>('input, textarea')?.focus();
    });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const key = (event.target as Element).matches('[type=radio]') ? '' : shortcutOf(event);
    if (key === 'arrowright' || key === 'arrowleft') setShowsContext(key === 'arrowright');
    const takesText = request.kind !== 'approval';
    onCardKey(event, { steadiness: guard.steadiness, takesText, intercept });
  }

  return (
    <article
      ref={card}
      class={waiting.dangers?.length ? 'card dangerous' : 'card'}
      tabIndex={-1}
      aria-label={`${sessionName(source)}: ${request.title}`}
      aria-busy={sending}
      data-key={key}
      data-parts
      onKeyDown={onKeyDown}
    >
      <CardHeading source={source} since={waiting.since} title={<Title request={request} />}>
        {children}
        <IconButton
          icon="chevron"
          label="Context"
          expanded={showsContext}
          onClick={() => setShowsContext(!showsContext)}
        />
      </CardHeading>
      {showsContext && (
        <CardContext source={source} session={{ connectionId, sessionId: request.sessionId }} />
      )}
      {source.lastMessage && !showsContext && !continues && (
        <blockquote class="last-said one-line" dir="auto" data-optional>
          <VisibleText text={oneLine(tail(source.lastMessage, 220), 220)} />
        </blockquote>
      )}
      <RequestContent waiting={waiting} tried={tried} {...form} />
      <div class="actions" data-optional>
        <UnreadNotice guard={guard} />
        {request.choices.length > 0 && (
          <Choices
            request={request}
            sending={sending}
            unsteady={guard.steadiness.unsteady}
            onChoose={choose}
            {...form}
          />
        )}
        {!sending && <DeliveryNotice result={lastFailure(waiting) ?? attempt} />}
        {request.preferences && <Preferences waiting={waiting} guard={guard} />}
      </div>
    </article>
  );
}

function Title({ request }: { request: AgentRequest }): JSX.Element {
  const revision = request.kind === 'plan' ? request.revision : 1;
  return (
    <VisibleText text={revision > 1 ? `${request.title} · Revision ${revision}` : request.title} />
  );
}

/** The background also knows of answers that were sent from other pages, and from notifications. */
function lastFailure({ failure, unconfirmed }: ListedRequest): SendResult | undefined {
  return failure ? { status: unconfirmed ? 'unknown' : 'failed', message: failure } : undefined;
}
