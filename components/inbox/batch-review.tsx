import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { WaitingRequest } from '@/lib/model/inbox';
import type { SendResult } from '@/lib/model/request';
import { sameJson } from '@/lib/model/same-json';
import { count } from '@/lib/model/text';
import { placeName, sessionName } from '../requests/card-heading';
import { onCardKey } from '../requests/card-keys';
import { sendAnswer } from '../requests/send-answer';
import { useSteady } from '../requests/use-steady';
import { Dialog } from '../ui/dialog';
import { VisibleText } from '../ui/visible-text';
import { isBatchable } from './batchable';

const CHANGED: SendResult = { status: 'failed', message: 'It has changed since this list opened.' };

interface Props {
  /** As they were when the review opened, so that the list stays still. */
  batch: WaitingRequest[];
  waiting: WaitingRequest[];
  onClose(): void;
}

/** The buttons follow the last command, so nobody reaches them without passing every one. */
export function BatchReview({ batch, waiting, onClose }: Props): JSX.Element {
  const sheet = useRef<HTMLDivElement>(null);
  const [verdict, setVerdict] = useState<string>();
  const [outcomes, setOutcomes] = useState<Record<string, SendResult>>({});
  const { steady, isSteady } = useSteady(sheet, batch);
  useEffect(() => sheet.current?.focus({ preventScroll: true }), []);

  async function send(item: WaitingRequest, role: 'accept' | 'refuse'): Promise<void> {
    const { request } = item;
    const current = waiting.find(({ key }) => key === item.key)?.request ?? request;
    const choice = request.choices.find((candidate) => candidate.role === role);
    const isAsSeen = isBatchable(current) && sameJson(current.details, request.details);
    const outcome =
      choice && isAsSeen
        ? await sendAnswer(item, { choiceId: choice.id, alsoSettles: choice.alsoSettles })
        : CHANGED;
    setOutcomes((known) => ({ ...known, [item.key]: outcome }));
  }

  function decide(role: 'accept' | 'refuse', event: MouseEvent): void {
    if (verdict || !isSteady() || event.detail > 1) return;
    setVerdict(role === 'accept' ? 'Allowed' : 'Denied');
    for (const item of batch) void send(item, role);
  }

  const done = Object.values(outcomes).filter(({ status }) => status === 'done').length;
  const ignoring = !steady || verdict !== undefined;
  return (
    <Dialog title={`Review ${count(batch.length, 'approval')}`} onClose={onClose}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys only press the buttons inside */}
      <div ref={sheet} class="batch stack" tabIndex={-1} onKeyDown={onCardKey}>
        <ol class="plain-list stack">
          {batch.map((item) => (
            <Entry key={item.key} item={item} outcome={outcomes[item.key]} verdict={verdict} />
          ))}
        </ol>
        <div class="row">
          <button
            type="button"
            class="primary"
            data-role="accept"
            aria-disabled={ignoring}
            onClick={(event) => decide('accept', event)}
          >
            Allow all {batch.length}
          </button>
          <button
            type="button"
            data-role="refuse"
            aria-disabled={ignoring}
            onClick={(event) => decide('refuse', event)}
          >
            Deny all {batch.length}
          </button>
          <span role="status">{verdict && `${verdict} ${done} of ${batch.length}`}</span>
        </div>
      </div>
    </Dialog>
  );
}

function Entry({
  item,
  outcome,
  verdict,
}: {
  item: WaitingRequest;
  outcome?: SendResult;
  verdict?: string;
}): JSX.Element {
  const { request } = item;
  const tone =
    outcome &&
    { done: 'good', gone: 'caution', failed: 'danger', unknown: 'danger' }[outcome.status];
  return (
    <li class="stack tight">
      <p class="hint">
        <VisibleText text={[request.title, sessionName(item), placeName(item)].join(' · ')} />
      </p>
      {request.details.map((detail, index) => (
        <pre key={index} class="code">
          {request.details.length > 1 && 'text' in detail && `${detail.label}: `}
          {'text' in detail && <VisibleText code text={detail.text} />}
        </pre>
      ))}
      {request.choices
        .filter(({ role, alsoSettles }) => role !== 'other' && alsoSettles)
        .map(({ id, label, consequence }) => (
          <p key={id} class="hint">
            <b>{label}:</b> {consequence}
          </p>
        ))}
      {outcome && (
        <p>
          <span class={`tag ${tone}`}>
            {
              { done: verdict, gone: 'Not needed', failed: 'Not sent', unknown: 'Not sent' }[
                outcome.status
              ]
            }
          </span>{' '}
          {outcome.message}
        </p>
      )}
    </li>
  );
}
