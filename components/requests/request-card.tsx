import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { Options } from '@/lib/model/connection';
import { hidesCharacters } from '@/lib/model/hidden-characters';
import type { WaitingRequest } from '@/lib/model/inbox';
import type { Choice } from '@/lib/model/request';
import { oneLine, tail } from '@/lib/model/text';
import { report } from '../ui/status-line';
import { useDraft } from '../ui/use-draft';
import { VisibleText } from '../ui/visible-text';
import { WebLink } from '../ui/web-link';
import { CardHeading, sessionName } from './card-heading';
import { onCardKey } from './card-keys';
import { Choices } from './choices';
import { answerFrom, type Draft, typedText } from './draft';
import { DetailView, RequestBody } from './request-body';
import { sendAnswer } from './send-answer';
import { keepUnsent } from './unsent-text';
import { useSteady } from './use-steady';
import './request-card.css';

const HIDDEN_WARNING =
  'This holds hidden characters, shown here as code points. They can make text do something other than what it seems to.';

/** `children` stand in the card's heading. */
export function RequestCard({
  waiting,
  children,
}: {
  waiting: WaitingRequest;
  children?: ComponentChildren;
}): JSX.Element {
  const { key, request, source, failure } = waiting;
  const card = useRef<HTMLElement>(null);
  const [draft, save] = useDraft<Draft>(key);
  const [tried, setTried] = useState(false);
  const [sending, setSending] = useState(false);
  const busy = sending || waiting.sending;
  const { steady, isSteady } = useSteady(card, [request, source]);
  const hides = useMemo(() => hidesCharacters(request), [request]);

  const session = oneLine(sessionName(waiting), 40);
  const wasTyping = (): boolean =>
    !!card.current?.querySelector('textarea:focus, [type=text]:focus');
  const keep = (typed: Draft): void =>
    keepUnsent(key, { session, text: typedText(typed), wasTyping: wasTyping() });

  function edit(change: Draft): void {
    save(change);
    keep({ ...draft, ...change });
  }

  async function choose(choice: Choice, event: MouseEvent): Promise<void> {
    // The second click of a double click was aimed at whatever the first one answered.
    if (busy || !isSteady() || event.detail > 1) return;
    const answer = answerFrom(request, choice, draft);
    if (!answer) return pointOutFault();
    setSending(true);
    keepUnsent(key, { session, text: typedText({ notes: { ...draft.notes, [choice.id]: '' } }) });
    const outcome = await sendAnswer(waiting, answer);
    if (outcome.status !== 'done') keep(draft);
    if (outcome.status === 'failed') report(`Not sent: ${session}`);
    else if (outcome.message) report(`${session}: ${outcome.message}`, true);
    else report(`Sent “${choice.label}” to ${session}`);
    setSending(false);
  }

  function pointOutFault(): void {
    setTried(true);
    requestAnimationFrame(() => {
      const field = card.current?.querySelector('.fault')?.closest('.stack');
      field?.querySelector<HTMLElement>('input, textarea')?.focus();
    });
  }

  async function prefer(options: Options): Promise<void> {
    const { updateConnection } = await import('@/lib/storage/settings');
    await updateConnection(waiting.connectionId, (connection) =>
      Object.assign(connection.options, options),
    );
    report('Saved. You can change this in Settings.');
  }

  return (
    <article
      ref={card}
      class="card box stack"
      tabIndex={-1}
      aria-label={`${sessionName(waiting)}: ${request.title}`}
      aria-busy={busy}
      data-key={key}
      data-takes-text={request.kind === 'approval' ? undefined : ''}
      onKeyDown={onCardKey}
    >
      <CardHeading waiting={waiting}>{children}</CardHeading>
      {source.lastMessage && (
        <blockquote class="last-said" dir="auto">
          <VisibleText text={tail(source.lastMessage, 220)} />
        </blockquote>
      )}
      <p class="asked">
        <VisibleText text={request.title} />{' '}
        {request.kind === 'plan' && request.revision > 1 && (
          <span class="tag">Revision {request.revision}</span>
        )}
      </p>
      {[...request.warnings, ...(hides ? [HIDDEN_WARNING] : [])].map((warning) => (
        <p key={warning} class="notice caution">
          <b>Warning.</b> <VisibleText text={warning} />
        </p>
      ))}
      {request.details.map((detail, index) => (
        <DetailView key={index} detail={detail} />
      ))}
      <RequestBody request={request} draft={draft} edit={edit} tried={tried} />
      {request.unanswerable && (
        <p class="notice">
          {request.unanswerable}{' '}
          {source.url && <WebLink href={source.url}>Open {source.server}</WebLink>}
        </p>
      )}
      {request.choices.length > 0 && (
        <Choices
          request={request}
          draft={draft}
          edit={edit}
          ignoring={busy || !steady}
          onChoose={choose}
        />
      )}
      {failure && (
        <p class="notice danger" role="alert">
          {failure} You can try again.
        </p>
      )}
      {request.preferences && (
        <div class="row">
          <span class="hint">This tool is</span>
          {request.preferences.map(({ label, options }) => (
            <button
              key={label}
              type="button"
              class="quiet small"
              aria-disabled={!steady}
              onClick={() => isSteady() && prefer(options)}
            >
              {label}
            </button>
          ))}
        </div>
      )}
    </article>
  );
}
