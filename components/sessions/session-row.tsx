import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ConnectionView, SessionView } from '@/lib/model/inbox';
import type { Session, SessionState, Usage } from '@/lib/model/session';
import { oneLine, roughDuration, tail } from '@/lib/model/text';
import { now } from '../ui/clock';
import { VisibleText } from '../ui/visible-text';
import { SessionDetails } from './session-details';

const SILENT_AFTER_MS = 120_000;
const MAX_INDENT = 4;

const STATES: Record<SessionState, [label: string, tone: string]> = {
  idle: ['No turn yet', 'neutral'],
  paused: ['Paused', 'neutral'],
  starting: ['Starting', ''],
  running: ['Running', ''],
  waiting: ['Waiting', 'caution'],
  retrying: ['Retrying', 'caution'],
  finished: ['Finished', 'good'],
  stopped: ['Stopped', 'neutral'],
  failed: ['Failed', 'danger'],
  interrupted: ['Interrupted', 'danger'],
};

const compact = new Intl.NumberFormat('en', { notation: 'compact' });
const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });

interface Props {
  view: SessionView;
  server?: ConnectionView;
  depth: number;
  unread: boolean;
  open: boolean;
  onToggle(): void;
}

export function SessionRow({ view, server, depth, unread, open, onToggle }: Props): JSX.Element {
  const { session } = view;
  const [state, tone] = STATES[session.state];
  const row = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (open) row.current?.scrollIntoView({ block: 'nearest' });
  }, [open]);
  const isSeen = server?.status.state === 'online';
  const place = [server?.name, session.project, session.branch, ...spending(session.usage)];
  return (
    <li
      ref={row}
      class="session"
      data-depth={depth}
      style={{ '--depth': Math.min(depth, MAX_INDENT) }}
    >
      <button type="button" class="session-title" aria-expanded={open} onClick={onToggle}>
        {depth > 0 && <span class="visually-hidden">Sub-agent: </span>}
        <bdi>
          <VisibleText text={session.title} />
        </bdi>
        {unread && <span class="tag unread">Unread</span>}
        <span class={`tag ${isSeen ? tone : 'neutral'}`}>
          {isSeen ? state : `Last seen ${state.toLowerCase()}`}
        </span>
      </button>
      <p class="hint">
        <VisibleText text={place.filter(Boolean).join(' · ')} />
      </p>
      {isSeen && session.state !== 'waiting' && <Activity session={session} />}
      {session.lastMessage && (
        <p class={open ? 'last-said prose' : 'last-said one-line'} dir="auto">
          <VisibleText text={open ? tail(session.lastMessage) : oneLine(session.lastMessage)} />
        </p>
      )}
      {open && <SessionDetails view={view} server={server} />}
    </li>
  );
}

function spending(usage: Usage | undefined): string[] {
  if (!usage || usage.input + usage.output === 0) return [];
  const tokens = `${compact.format(usage.input + usage.output)} tokens`;
  if (!usage.cost) return [tokens];
  return [tokens, usage.cost < 0.01 ? 'under $0.01' : dollars.format(usage.cost)];
}

function Activity({
  session: { state, activity, heardAt },
}: {
  session: Session;
}): JSX.Element | null {
  const silence = state === 'running' && heardAt ? now.value - heardAt : 0;
  const isSilent = silence >= SILENT_AFTER_MS;
  const words = [isSilent && `silent for ${roughDuration(silence)}`, activity].filter(Boolean);
  if (words.length === 0) return null;
  return (
    <p class={isSilent ? 'activity silent one-line' : 'activity one-line'}>
      <VisibleText text={words.join(', ')} />
    </p>
  );
}
