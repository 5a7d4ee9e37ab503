import type { JSX, RefObject } from 'preact';
import { useState } from 'preact/hooks';
import { inboxUrl } from '@/lib/browser/page/links';
import type { ListedRequest } from '@/lib/browser/protocol';
import { count } from '@/lib/model/text';
import { VisibleText } from '../../content/visible-text';
import { UnreadNotice } from '../../requests/guard/unread-notice';
import { useAnswerGuard } from '../../requests/guard/use-answer-guard';
import { Icon } from '../../ui/icon';
import { report } from '../../ui/status-line';
import { summarize } from '../queue/summary';
import { isBatchable } from './batchable';
import { sendBatch } from './send-batch';

/** Heads the cards of one step with the list of what it touches. */
export function StepHeading({ members }: { members: ListedRequest[] }): JSX.Element {
  const entries = members.flatMap(({ key, request }) => {
    const paths = request.details.flatMap((detail) => ('path' in detail ? detail.path : []));
    const { icon, gist } = summarize(request);
    return (paths.length > 0 ? paths : [gist]).map((text) => ({ key, icon, text }));
  });
  const noun = entries.every(({ icon }) => icon === 'file') ? 'file' : 'action';
  return (
    <div class="step-heading">
      <p>
        <b>One change</b> <span class="muted">{count(entries.length, noun)}</span>
      </p>
      <ul class="plain-list">
        {entries.map(({ key, icon, text }, index) => (
          <li key={index}>
            <a href={inboxUrl({ request: key })}>
              <Icon name={icon} />
              <code>
                <VisibleText code text={text} />
              </code>
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}

interface ActionsProps {
  /** The element that holds the step's cards, all of which must have been on screen. */
  step: RefObject<HTMLElement | null>;
  members: ListedRequest[];
}

export function StepActions({ step, members }: ActionsProps): JSX.Element | null {
  const stepChoice = { id: 'allow step', members };
  const guard = useAnswerGuard(step, { choices: [stepChoice] });
  const [sending, setSending] = useState(false);
  const batch = members.filter((member) => isBatchable(member, true));
  const left = members.length - batch.length;

  async function allow(): Promise<void> {
    let done = 0;
    setSending(true);
    await sendBatch(batch, 'accept', (_, { status }) => {
      if (status === 'done') done++;
    });
    setSending(false);
    report(`Allowed ${done} of ${batch.length}`, done < batch.length);
  }

  if (batch.length < 2) return null;
  const label =
    left > 0 ? `Allow ${batch.length} of ${members.length}` : `Allow all ${batch.length}`;
  const action = {
    id: stepChoice.id,
    label,
    role: 'other',
    isYes: true,
    isSending: sending,
  } as const;
  return (
    <div class="step-actions stack tight">
      <UnreadNotice guard={guard} />
      <div class="row">
        <button type="button" class="primary" {...guard.button(action, allow)}>
          {label}
        </button>
        {left > 0 && (
          <span class="hint">A card without a checkbox needs an answer of its own.</span>
        )}
      </div>
    </div>
  );
}
