import type { JSX } from 'preact';
import { type Bar, ownTimeOf, segmentsOf } from '@/lib/inspector/analysis/bars';
import { longTitleOf } from '@/lib/inspector/analysis/item-title';
import { totalsOf } from '@/lib/inspector/analysis/segments';
import type { Interval } from '@/lib/inspector/events/item';
import { VisibleText } from '../../content/visible-text';
import { duration, tokens } from '../format';
import { Outcome } from '../outcome';
import type { InspectorStore } from '../state/inspector-store';
import { placeOf, Track } from './track';

interface Props {
  store: InspectorStore;
  bar: Bar;
  range: Interval;
}

function timeText(bar: Bar): string {
  const { item, extent } = bar;
  const ms = ownTimeOf(bar);
  if (item.kind === 'gap') return '';
  if (ms === undefined) return 'no times';
  if (extent?.isRunning) return `${duration(ms)} so far`;
  if (!extent?.isPartial) return duration(ms);
  if (ms > 0) return `≥ ${duration(ms)}`;
  return item.first === item.end ? '' : 'unknown';
}

function titleOf({ item, partition }: Bar): string {
  if (item.kind !== 'turn') return longTitleOf(item);
  const { model, tool, person, unknown } = totalsOf(partition);
  const unseen = unknown > 0 ? `, unknown ${duration(unknown)}` : '';
  const split = `model ${duration(model)}, tools ${duration(tool)}, person ${duration(person)}${unseen}`;
  return [`Turn ${item.number}`, partition.length > 0 && split, item.usage && tokens(item.usage)]
    .filter(Boolean)
    .join(' · ');
}

export function BarRow({ store, bar, range }: Props): JSX.Element {
  const { item, extent } = bar;
  const title = titleOf(bar);
  return (
    <button
      type="button"
      class={`timeline-row timeline-columns for-${item.kind}`}
      title={title}
      onClick={() => store.revealItem(item)}
    >
      <span class="bar-name">
        <span>
          <VisibleText text={title} />
        </span>
        {item.isUndone && <span class="tag caution">Undone</span>}
        {(item.kind === 'request' || item.failed || item.denied) && (
          <Outcome store={store} item={item} />
        )}
      </span>
      <span class="track">
        {extent && (
          <>
            <span class="extent" style={placeOf(extent, range)} />
            <Track segments={segmentsOf(bar)} range={range} />
          </>
        )}
      </span>
      <span class="muted">{timeText(bar)}</span>
    </button>
  );
}
