import type { ComponentChildren, JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { ListedRequest } from '@/lib/browser/protocol';
import type { AgentRequest, Answer, Choice, SendResult } from '@/lib/model/request';
import { oneLine, tail } from '@/lib/model/text';
import { VisibleText } from '../content/visible-text';
import { GoToTerminal } from '../turns/go-to-terminal';
import { IconButton } from '../ui/icon';
import { report } from '../ui/status-line';
import { takesInput } from './body/answer';
import { CardContext } from './card-context';
import { CardHeading, sessionName } from './card-heading';
import { Choices } from './choices';
import { DeliveryNotice } from './delivery-notice';
import { UnreadNotice } from './guard/unread-notice';
import { useAnswerGuard } from './guard/use-answer-guard';
import { shortcutOf } from './keys/keyboard';
import { Preferences } from './preferences';
import { RequestContent } from './request-content';
import { RESULT_TEXT, sendAnswer } from './send-answer';
import { useCardDraft } from './use-card-draft';
import './request-card.css';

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
  const guard = useAnswerGuard(card, {
    content: { ...request, choices: undefined },
    choices: request.choices,
    takesText: request.kind !== 'approval',
    dangers: waiting.dangers,
    form:
      request.kind === 'question' && takesInput(request)
        ? { questions: request.questions, draft: form.draft }
        : undefined,
    edit: form.edit,
  });
  const session = { connectionId, sessionId: request.sessionId };
  const [showsContext, setShowsContext] = useState(false);
  const [tried, setTried] = useState(false);
  const [attempt, setAttempt] = useState<SendResult | 'sending'>();
  const sending = attempt === 'sending' || waiting.sending;

  async function send(choice: Choice, answer: Answer): Promise<void> {
    setAttempt('sending');
    const result = await sendAnswer(waiting, answer);
    setAttempt(result);
    const name = oneLine(sessionName(source), 40);
    if (result.status === 'failed' || result.status === 'unknown')
      report(`${RESULT_TEXT[result.status]}: ${name}`, true);
    else if (result.message) report(`${name}: ${result.message}`, true);
    else report(`Sent “${choice.label}” to ${name}`);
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
  }

  const terminal = source.terminal && <GoToTerminal session={session} terminal={source.terminal} />;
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
      {showsContext && <CardContext source={source} session={session} />}
      {source.lastMessage && !showsContext && !continues && (
        <blockquote class="last-said one-line" dir="auto" data-optional>
          <VisibleText text={oneLine(tail(source.lastMessage, 220), 220)} />
        </blockquote>
      )}
      <RequestContent waiting={waiting} tried={tried} {...form} />
      <div class="actions" data-optional>
        <UnreadNotice guard={guard} />
        {request.choices.length === 0 ? (
          terminal && <div class="row">{terminal}</div>
        ) : (
          <Choices
            request={request}
            sending={sending}
            guard={guard}
            onSend={send}
            onFault={pointOutFault}
            {...form}
          >
            {terminal}
          </Choices>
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
