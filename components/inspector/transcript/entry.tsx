import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { titleOf } from '@/lib/inspector/analysis/item-title';
import { excerptOf } from '@/lib/inspector/analysis/transcript';
import { type Item, isPrompt } from '@/lib/inspector/events/item';
import { oneLine } from '@/lib/model/text';
import { VisibleText } from '../../content/visible-text';
import { clockTime, earlierDay, tokens } from '../format';
import { Outcome } from '../outcome';
import type { InspectorStore } from '../state/inspector-store';
import { EntryBody } from './entry-body';

interface Props {
  store: InspectorStore;
  item: Item;
  /** What is being searched for. */
  pattern?: RegExp;
  withSession: boolean;
}

function headingOf(item: Item): string {
  if (item.kind === 'ending') return `Turn ${item.turn?.ending ?? 'finished'}`;
  return isPrompt(item) ? 'You' : titleOf(item);
}

function classOf(item: Item): string {
  if (item.kind === 'ending') return item.turn?.failed ? 'ending failed' : 'ending';
  return isPrompt(item) ? 'prompt' : item.kind;
}

export function Entry({ store, item, pattern, withSession }: Props): JSX.Element {
  // This subscribes, since an item changes in place.
  const { table } = store.inspection;
  const { kind, turn, session, isUndone, childSessionId } = item;
  const isEnding = kind === 'ending';
  const time = isEnding ? turn?.endedAt : (item.startedAt ?? item.endedAt);
  const version = isEnding ? turn?.last : item.last;
  const body = useMemo(() => <EntryBody item={item} />, [item, version, item.request]);
  const excerpt = useMemo(() => pattern && excerptOf(item, pattern), [item, version, pattern]);
  const child = table.sessions.find(({ id }) => childSessionId && id === childSessionId);
  return (
    <div class={`entry ${classOf(item)} ${isUndone ? 'undone' : ''}`}>
      <div class={isEnding ? 'ruled-line' : 'row'}>
        <button
          type="button"
          class="link"
          title="Go to its event"
          onClick={() => store.reveal(item.first)}
        >
          <VisibleText text={headingOf(item)} />
        </button>
        {item.byUser && <span class="tag neutral">Typed by you</span>}
        {isUndone && <span class="tag caution">Undone</span>}
        <Outcome store={store} item={item} />
        <span class="hint">
          {[
            withSession && oneLine(session.title, 60),
            time !== undefined && isPrompt(item) && earlierDay(time),
            time !== undefined && clockTime(time),
            isEnding && turn?.usage && tokens(turn.usage),
          ]
            .filter(Boolean)
            .join(' · ')}
        </span>
        {child && !withSession && (
          <button type="button" class="quiet small" onClick={() => store.chooseSession(child)}>
            Open sub-agent
          </button>
        )}
      </div>
      {excerpt && (
        <p class="excerpt">
          <VisibleText text={excerpt[0]} />
          <mark>{excerpt[1]}</mark>
          <VisibleText text={excerpt[2]} />
        </p>
      )}
      {body}
    </div>
  );
}
