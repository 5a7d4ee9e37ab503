import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { inboxUrl } from '@/lib/browser/page/links';
import { oneLine, wholeNumber } from '@/lib/model/text';
import { VisibleText } from '../content/visible-text';
import { GoToTerminal } from '../turns/go-to-terminal';
import { AgentMark } from '../ui/agent-mark';
import { now } from '../ui/clock';
import { Elapsed } from '../ui/elapsed';
import { Icon } from '../ui/icon';
import { type Entry, type Row, sinceOf } from './board';
import { SessionFigures } from './session-figures';
import { lineOf, refusalOf, silenceOf, statusOf } from './session-status';

const MAX_INDENT = 3;

interface Props {
  row: Row;
  isOpen: boolean;
  /** Given to the first row of a group, which carries its heading. In one list, a row that changes groups keeps its state. */
  groupSize?: number;
  /** Given the session's key. It must be the same function each time. */
  onToggle(key: string): void;
  /** What the row unfolds to. */
  children: ComponentChildren;
}

export function SessionRow({ row, isOpen, groupSize, onToggle, children }: Props): JSX.Element {
  const { entry, depth } = row;
  const { view, server, requests, turn, parentTitle } = entry;
  const item = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (isOpen) item.current?.scrollIntoView({ block: 'nearest' });
  }, [isOpen]);

  // An unchanged session keeps its element, so that news of one redraws one row.
  const summary = useMemo(
    () => <Summary {...{ entry, depth, isOpen, onToggle }} />,
    [view, server, requests[0], requests.length, turn, parentTitle, depth, isOpen],
  );
  return (
    <li ref={item} class="session" data-session={view.key}>
      {groupSize !== undefined && (
        <h2>
          {row.group} <span>{wholeNumber(groupSize)}</span>{' '}
        </h2>
      )}
      {summary}
      {children}
    </li>
  );
}

function Summary(props: Omit<Row, 'group'> & Pick<Props, 'isOpen' | 'onToggle'>): JSX.Element {
  const { entry, depth, isOpen } = props;
  const { key, connectionId, session, unread } = entry.view;
  const status = statusOf(entry);
  const since = sinceOf(entry);
  const agent = session.agent ?? entry.server?.name;
  const folder = session.project?.split(/[\\/]/).findLast(Boolean);
  const place = [folder, session.branch].flatMap((name) => (name ? oneLine(name) : [])).join(' · ');
  const parent = depth === 0 && entry.parentTitle;

  function onClick({ target, currentTarget }: MouseEvent): void {
    if ((target as Element).closest('a, .to-terminal button')) return;
    (currentTarget as Element)
      .querySelector<HTMLElement>('.session-title')
      ?.focus({ preventScroll: true });
    props.onToggle(key);
  }

  return (
    // biome-ignore lint/a11y: All of the row is a target for the pointer, and its title for keys.
    <div
      onClick={onClick}
      class="session-summary"
      data-tone={status.tone}
      style={{ '--depth': Math.min(depth, MAX_INDENT) }}
    >
      <span class="state" title={status.label}>
        <Icon name={status.icon} />
      </span>
      <span class="who">
        {depth > 0 ? <Icon name="sub-agent" /> : agent && <AgentMark agent={agent} />}
      </span>
      <div class="naming">
        <button type="button" class="session-title" aria-expanded={isOpen}>
          {session.parentId !== undefined && <span class="visually-hidden">Sub-agent: </span>}
          <bdi class="one-line" title={oneLine(session.title, 600)}>
            <VisibleText text={oneLine(session.title)} />
          </bdi>{' '}
          {unread && (
            <span class="unread-dot" title="Unread">
              <span class="visually-hidden">Unread </span>
            </span>
          )}
          <span class="visually-hidden">{status.label}</span>
        </button>{' '}
        <bdi
          class="place one-line"
          title={[session.project, session.branch].filter(Boolean).join(' · ')}
        >
          <VisibleText text={parent ? `of ${oneLine(parent)}` : place} />
        </bdi>{' '}
      </div>
      <span class="since">{since !== undefined && <Elapsed since={since} />} </span>
      <Doing entry={entry} />
      <SessionFigures session={session} />
      <span class="to-terminal">
        <GoToTerminal
          session={{ connectionId, sessionId: session.id }}
          terminal={session.terminal}
          isIcon
        />
      </span>
    </div>
  );
}

/** A component of its own, so that the clock redraws only this line. */
function Doing({ entry }: { entry: Entry }): JSX.Element {
  const [{ label, isPlain }, line] = useMemo(
    () => [statusOf(entry), lineOf(entry)] as const,
    [entry],
  );
  const silence = silenceOf(entry, () => now.value);
  const [request] = entry.requests;
  const refusal = refusalOf(entry);
  const text = <VisibleText text={[silence, line].filter(Boolean).join(', ')} />;
  return (
    <p class={silence ? 'doing silent one-line' : 'doing one-line'}>
      {(!isPlain || !(line || silence)) && <b aria-hidden="true">{label} </b>}
      {refusal && (
        <span class="refusal tag caution one-line" title={refusal}>
          <VisibleText text={refusal} />{' '}
        </span>
      )}
      {request ? (
        <a class="asks" href={inboxUrl({ request: request.key })}>
          {request.dangers?.[0] && <span class="tag danger">{request.dangers[0]}</span>} {text}
        </a>
      ) : (
        <bdi>{text}</bdi>
      )}{' '}
    </p>
  );
}
