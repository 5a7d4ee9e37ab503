import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { WaitingRequest } from '@/lib/model/inbox';
import type { SendResult } from '@/lib/model/request';
import { RESOLUTION_TEXT } from '@/lib/model/resolution';
import { count } from '@/lib/model/text';
import { VisibleText } from '../../content/visible-text';
import { DetailView } from '../../requests/body/detail-view';
import { placeName, sessionName } from '../../requests/card-heading';
import { Consequence } from '../../requests/choices';
import { onKeyDown } from '../../requests/guard/page-input';
import { pressNotice } from '../../requests/guard/presses';
import { UnreadNotice } from '../../requests/guard/unread-notice';
import { useAnswerGuard } from '../../requests/guard/use-answer-guard';
import { RESULT_TEXT } from '../../requests/send-answer';
import { AgentMark } from '../../ui/agent-mark';
import { Dialog } from '../../ui/dialog';
import { type BatchRole, sendBatch } from './send-batch';

const TONES = { done: 'good', gone: 'neutral', failed: 'danger', unknown: 'caution' };

interface Props {
  /** As they were when the review opened. One that has changed since fails by its fingerprint. */
  batch: WaitingRequest[];
  onClose(): void;
}

export function BatchReview({ batch, onClose }: Props): JSX.Element {
  return (
    <Dialog title={`Review ${count(batch.length, 'approval')}`} onClose={onClose}>
      <Batch batch={batch} />
    </Dialog>
  );
}

function Batch({ batch }: Pick<Props, 'batch'>): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const guard = useAnswerGuard(list);
  const [resolution, setResolution] = useState<string>();
  const [results, setResults] = useState<Record<string, SendResult>>({});
  // The dialog opens, and takes the focus, after this effect.
  useLayoutEffect(() => queueMicrotask(() => list.current?.focus({ preventScroll: true })), []);

  function send(role: BatchRole): void {
    setResolution(RESOLUTION_TEXT[role === 'accept' ? 'allowed' : 'denied']);
    void sendBatch(batch, role, (key, result) =>
      setResults((known) => ({ ...known, [key]: result })),
    );
  }

  const button = (role: BatchRole, label: string): JSX.Element => (
    <button
      type="button"
      class={role === 'accept' ? 'primary' : undefined}
      {...guard.button(
        { id: role, label, role, isYes: role === 'accept', isSending: resolution !== undefined },
        () => send(role),
      )}
    >
      {label} all {batch.length}
    </button>
  );

  const done = Object.values(results).filter(({ status }) => status === 'done').length;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys only press the buttons inside
    <div ref={list} class="batch" tabIndex={-1} onKeyDown={onKeyDown}>
      <ol class="plain-list stack" data-parts>
        {batch.map((item) => (
          <Entry key={item.key} item={item} result={results[item.key]} resolution={resolution} />
        ))}
      </ol>
      <div class="actions">
        <UnreadNotice guard={guard} />
        <div class="row">
          {button('accept', 'Allow')}
          {button('refuse', 'Deny')}
          <span role="status">
            {resolution ? `${resolution} ${done} of ${batch.length}` : pressNotice.value}
          </span>
        </div>
      </div>
    </div>
  );
}

interface EntryProps {
  item: WaitingRequest;
  result?: SendResult;
  resolution?: string;
}

function Entry({ item: { request, source }, result, resolution }: EntryProps): JSX.Element {
  return (
    <li class="stack tight" data-parts>
      <p class="batch-source hint">
        <AgentMark agent={source.agent ?? source.server} />
        <span>
          <b>
            <VisibleText text={sessionName(source)} />
          </b>{' '}
          <VisibleText text={`${request.title} · ${placeName(source)}`} />
        </span>
      </p>
      {request.details.map((detail, index) => (
        <DetailView key={index} detail={detail} />
      ))}
      {request.choices
        .filter(({ role, alsoSettles }) => role === 'accept' || (role === 'refuse' && alsoSettles))
        .map((choice) => choice.consequence && <Consequence key={choice.id} choice={choice} />)}
      {resolution && (
        <p>
          <span class={`tag ${result ? TONES[result.status] : 'neutral'}`}>
            {!result
              ? 'Sending…'
              : result.status === 'done'
                ? resolution
                : RESULT_TEXT[result.status]}
          </span>{' '}
          {result?.message}
        </p>
      )}
    </li>
  );
}
