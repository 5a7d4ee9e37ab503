import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call } from '@/lib/browser/page/inbox-client';
import type { SessionView } from '@/lib/model/inbox';
import type { SendResult } from '@/lib/model/request';
import type { Command, CommandCall } from '@/lib/model/session';
import { VisibleText } from '../content/visible-text';
import { DeliveryNotice } from '../requests/delivery-notice';
import { RESTARTED } from '../requests/send-answer';
import { MessageBox } from '../turns/message-box';
import { Confirm } from '../ui/confirm';
import { useDraft } from '../ui/use-draft';

/** The id changes with the text, so a retry of the same words can be told from a new message. */
interface MessageDraft {
  text: string;
  attemptId: string;
}

export function SessionCommands({
  view: { key, connectionId, session, lastCommand },
}: {
  view: SessionView;
}): JSX.Element {
  const [{ text = '', attemptId = '' }, edit] = useDraft<MessageDraft>(key);
  const [sending, setSending] = useState(false);
  const [confirming, setConfirming] = useState<Command>();
  /** Kept here too, since a background that restarted knows nothing of the attempt. */
  const [failure, setFailure] = useState<SendResult>();
  useEffect(() => setFailure(undefined), [session.turnEndedAt]);
  const buttons = useRef<HTMLDivElement>(null);
  /** The ids of attempts that failed or may have, for a retry to reuse. */
  const retries = useRef(new Map<string, string>());

  async function run(command: Command, messageId?: string): Promise<void> {
    if (sending) return;
    if (command.takesText && !text.trim())
      return buttons.current?.parentElement?.querySelector('textarea')?.focus();
    const what = `${command.id}/${messageId}`;
    const attempt = retries.current.get(what) ?? crypto.randomUUID();
    const order: CommandCall = command.takesText
      ? { commandId: command.id, text, attemptId }
      : { commandId: command.id, messageId, attemptId: attempt };
    setSending(true);
    const result = await call('command', { connectionId, sessionId: session.id }, order).catch(
      () => RESTARTED,
    );
    setSending(false);
    setFailure(result.status === 'done' ? undefined : result);
    if (result.status === 'failed' || result.status === 'unknown')
      retries.current.set(what, attempt);
    else retries.current.delete(what);
    if (result.status === 'done' && command.takesText) edit({ text: '' });
  }

  const button = (command: Command, messageId?: string): JSX.Element => (
    <button
      key={command.id}
      type="button"
      class={command.needsConfirmation ? 'danger' : undefined}
      aria-description={command.consequence}
      title={command.consequence}
      aria-disabled={sending}
      data-stops={command.id === 'stop' || undefined}
      onClick={() => (command.needsConfirmation ? setConfirming(command) : run(command, messageId))}
    >
      {command.label}
    </button>
  );

  const messengers = session.commands.filter(({ takesText }) => takesText);
  const result = sending ? undefined : (failure ?? lastCommand?.result);

  return (
    <>
      {session.queue?.map(({ id, text: queued, commands, undelivered }) => (
        <div key={id} class="queued row">
          <p dir="auto">
            <span class={undelivered ? 'tag caution' : 'tag neutral'}>
              {undelivered ? 'Not delivered' : 'Queued'}
            </span>{' '}
            <VisibleText text={queued} />
          </p>
          {undelivered && !text.includes(queued) && (
            <button
              type="button"
              title="The turn ended before the agent read this."
              onClick={() =>
                edit({ text: `${text}\n${queued}`.trimStart(), attemptId: crypto.randomUUID() })
              }
            >
              Edit and send again
            </button>
          )}
          {commands.map((command) => button(command, id))}
        </div>
      ))}
      {(messengers.length > 0 || text) && (
        <MessageBox
          label="Message"
          value={text}
          readOnly={sending}
          onInput={(typed) => edit({ text: typed, attemptId: crypto.randomUUID() })}
          onSend={() => messengers[0] && run(messengers[0])}
        />
      )}
      <div ref={buttons} class="row">
        {session.commands.map((command) => button(command))}
      </div>
      {messengers
        .filter(({ consequence }) => consequence)
        .map(({ id, label, consequence }) => (
          <p key={id} class="hint">
            <b>{label}:</b> {consequence}
          </p>
        ))}
      <DeliveryNotice result={result} />
      <div role="status">
        {result?.status === 'done' && (
          <p class="notice">
            <VisibleText text={result.message ?? ''} />
          </p>
        )}
      </div>
      {confirming && (
        <Confirm
          title={`${confirming.label} this session?`}
          action={confirming.label}
          onConfirm={() => run(confirming)}
          onClose={() => setConfirming(undefined)}
        >
          <b>
            <VisibleText text={session.title} />.
          </b>{' '}
          {confirming.consequence}
        </Confirm>
      )}
    </>
  );
}
