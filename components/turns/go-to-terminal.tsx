import type { JSX } from 'preact';
import { call } from '@/lib/browser/page/inbox-client';
import type { SessionRef, Terminal } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import { VisibleText } from '../content/visible-text';
import { IconButton } from '../ui/icon';
import { report } from '../ui/status-line';

interface Props {
  session: SessionRef;
  terminal?: Terminal;
  /** For a row, which has room for an icon at most. */
  isIcon?: boolean;
}

/** Brings a session's terminal to the front. Where the exact window is unknown, it only says where. */
export function GoToTerminal({ session, terminal, isIcon }: Props): JSX.Element | null {
  if (!terminal) return null;
  const place = oneLine(terminal.place);

  async function go(): Promise<void> {
    const { connectionId, sessionId } = session;
    const { status, message } = await call('goToTerminal', { connectionId, sessionId });
    report(message ?? `Went to ${place}`, status !== 'done');
  }

  if (isIcon)
    return terminal.canFocus ? (
      <IconButton icon="terminal" label="Go to terminal" onClick={go} />
    ) : null;
  return terminal.canFocus ? (
    <button type="button" class="quiet small" title={place} aria-description={place} onClick={go}>
      Go to terminal
    </button>
  ) : (
    <span class="hint">
      Terminal: <VisibleText text={place} />
    </span>
  );
}
