import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { inboxUrl } from '@/lib/browser/page/links';
import type { ConnectionView, SessionView, WaitingRequest } from '@/lib/model/inbox';
import { oneLine, tail } from '@/lib/model/text';
import { VisibleText } from '../content/visible-text';
import { RowTitle } from '../lists/row-title';
import { now } from '../ui/clock';
import { summarize } from './session-summary';

const MAX_INDENT = 4;

interface Props {
  view: SessionView;
  server?: ConnectionView;
  depth: number;
  /** The session's own requests, oldest first. */
  waiting: WaitingRequest[];
  open: boolean;
  onToggle(): void;
  children: ComponentChildren;
}

export function SessionRow(props: Props): JSX.Element {
  const { view, server, depth, waiting, open } = props;
  const { title, error, lastMessage } = view.session;
  const { state, tone, place, activity, isSilent } = summarize(
    view.session,
    server,
    () => now.value,
  );
  const row = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (open) row.current?.scrollIntoView({ block: 'nearest' });
  }, [open]);
  const [oldest] = waiting;
  const length = open ? 'prose' : 'one-line';
  return (
    <li
      ref={row}
      class="session"
      data-depth={depth}
      style={{ '--depth': Math.min(depth, MAX_INDENT) }}
    >
      <RowTitle agent={view.session.agent} open={open} onToggle={props.onToggle}>
        {depth > 0 && <span class="visually-hidden">Sub-agent: </span>}
        <bdi>
          <VisibleText text={title} />
        </bdi>
        {view.unread && <span class="tag unread">Unread</span>}
        <span class={`tag ${tone}`}>{state}</span>
      </RowTitle>
      <p class={`hint ${length}`}>
        <VisibleText text={place} />
      </p>
      {activity && (
        <p class={isSilent ? 'activity silent one-line' : 'activity one-line'}>
          <VisibleText text={activity} />
        </p>
      )}
      {error && (
        <p class={`fault ${length}`} dir="auto">
          <VisibleText text={oneLine(error, 600)} />
        </p>
      )}
      {lastMessage && (
        <p class={`last-message ${length}`} dir="auto">
          <VisibleText text={open ? tail(lastMessage) : oneLine(lastMessage, 200)} />
        </p>
      )}
      {oldest && (
        <a
          class="waiting-link one-line"
          href={inboxUrl({ request: oldest.key })}
          target="_blank"
          rel="noreferrer"
        >
          Asks: <VisibleText text={oneLine(oldest.request.title)} />
          {waiting.length > 1 && `, and ${waiting.length - 1} more`}
        </a>
      )}
      {props.children}
    </li>
  );
}
