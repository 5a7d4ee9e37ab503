import { type ReadonlySignal, useComputed } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { inboxUrl } from '@/lib/browser/page/links';
import type { ListedRequest } from '@/lib/browser/protocol';
import type { EndedTurn, RequestSource } from '@/lib/model/inbox';
import { oneLine } from '@/lib/model/text';
import { VisibleText } from '../../content/visible-text';
import { RESULT_TEXT } from '../../requests/send-answer';
import { summarizeTurn } from '../../turns/outcome';
import { AgentMark } from '../../ui/agent-mark';
import { Elapsed } from '../../ui/elapsed';
import { Icon } from '../../ui/icon';
import { type Summary, summarize } from './summary';
import './waiting-list.css';

interface Props {
  waiting: ListedRequest[];
  turns: EndedTurn[];
  /** The key of the card that has the focus. */
  current: ReadonlySignal<string | undefined>;
  /** Stands after the last request. */
  children?: ComponentChildren;
}

/** A row for each card. A row is a link, which takes the focus to its card. */
export function WaitingList({ waiting, turns, current, children }: Props): JSX.Element {
  return (
    <div class="waiting-list">
      {waiting.length > 0 && (
        <nav aria-label="Waiting">
          <ol class="plain-list">
            {waiting.map((item) => (
              <RequestRow key={item.key} item={item} current={current} />
            ))}
          </ol>
          {children}
        </nav>
      )}
      {turns.length > 0 && (
        <nav aria-label="Your turn">
          <p class="group-label">Your turn</p>
          <ol class="plain-list">
            {turns.map((turn) => (
              <TurnRow key={turn.key} turn={turn} current={current} />
            ))}
          </ol>
        </nav>
      )}
    </div>
  );
}

/** An unchanged request keeps its element, so that an arrival redraws one row. */
function RequestRow({
  item,
  current,
}: { item: ListedRequest } & Pick<Props, 'current'>): JSX.Element {
  return useMemo(
    () => (
      <Row
        cardKey={item.key}
        source={item.source}
        since={item.since}
        summary={summarize(item.request)}
        flag={flagOf(item)}
        current={current}
      />
    ),
    [item],
  );
}

function TurnRow({ turn, current }: { turn: EndedTurn } & Pick<Props, 'current'>): JSX.Element {
  const { key, source, endedAt } = turn;
  return useMemo(
    () => (
      <Row
        cardKey={key}
        source={source}
        since={endedAt}
        summary={summarizeTurn(turn)}
        current={current}
      />
    ),
    [turn],
  );
}

interface Flag {
  tone: 'danger' | 'caution';
  text: string;
}

function flagOf({ dangers, failure, unconfirmed, request }: ListedRequest): Flag | undefined {
  if (failure && unconfirmed) return { tone: 'caution', text: RESULT_TEXT.unknown };
  if (failure) return { tone: 'danger', text: RESULT_TEXT.failed };
  if (dangers?.length) return { tone: 'danger', text: dangers.join(' · ') };
  return request.warnings.length > 0 ? { tone: 'caution', text: 'Warning' } : undefined;
}

interface RowProps extends Pick<Props, 'current'> {
  cardKey: string;
  source: RequestSource;
  since: number;
  summary: Summary;
  flag?: Flag;
}

function Row({ cardKey, source, since, summary, flag, current }: RowProps): JSX.Element {
  const row = useRef<HTMLAnchorElement>(null);
  const isCurrent = useComputed(() => current.value === cardKey).value;
  useLayoutEffect(() => {
    if (isCurrent) row.current?.scrollIntoView({ block: 'nearest' });
  }, [isCurrent]);

  return (
    <li>
      <a
        ref={row}
        class="waiting-row"
        href={inboxUrl({ request: cardKey })}
        aria-current={isCurrent}
        tabIndex={isCurrent ? 0 : -1}
      >
        <AgentMark agent={source.agent ?? source.server} />
        <span class="row-line">
          <bdi class="row-session one-line">
            <VisibleText text={oneLine(source.ancestry.at(-1) ?? '')} />
          </bdi>{' '}
          <bdi class="row-project one-line hint">
            <VisibleText
              text={oneLine(source.project?.split(/[\\/]/).findLast(Boolean) ?? source.server)}
            />
          </bdi>{' '}
          <span class="row-age hint">
            <Elapsed since={since} />
          </span>
        </span>
        <span class="row-line hint" title={summary.kind} data-kind={summary.icon}>
          <Icon name={summary.icon} />
          <span class="visually-hidden">{summary.kind}: </span>
          <bdi class={summary.isCode ? 'row-gist one-line mono' : 'row-gist one-line'}>
            <VisibleText code={summary.isCode} text={summary.gist || summary.kind} />
          </bdi>{' '}
          {flag && (
            <span class={`tag one-line ${flag.tone}`} title={flag.text}>
              {flag.text}
            </span>
          )}
        </span>
      </a>
    </li>
  );
}
