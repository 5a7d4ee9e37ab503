// biome-ignore-all lint/a11y/useSemanticElements: a virtual list cannot be laid out as a table
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus and names the active row
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { joinDeltas } from '@/lib/inspector/analysis/transcript';
import type { Inspection } from '@/lib/inspector/inspection';
import { isGap } from '@/lib/model/logged-event';
import { oneLine, wholeNumber } from '@/lib/model/text';
import { VisibleText } from '../../content/visible-text';
import { clockTime, duration, size } from '../format';
import type { InspectorStore } from '../state/inspector-store';

/** Enough deltas to fill a line. */
const PREVIEW_DELTAS = 60;
const LONG_SILENCE_MS = 5_000;

interface Props {
  store: InspectorStore;
  row: number;
  top: number;
  divider?: string;
  selected: boolean;
  withSession: boolean;
  /** The server numbers the events in view. Otherwise each shows its position. */
  numbered: boolean;
}

function timeOf(inspection: Inspection, index: number | undefined): number | undefined {
  if (index === undefined) return undefined;
  return inspection.table.event(index).at ?? inspection.describe(index).time;
}

export function EventRow(props: Props): JSX.Element {
  const { store, row, top, divider, selected, withSession, numbered } = props;
  const { inspection } = store;
  const { table, rows } = inspection;
  const index = rows.first(row);
  const run = rows.count(row);
  const event = table.event(index);
  const { seq, origin, cutFrom, data } = event;
  const { type, family, summary } = useMemo(() => inspection.describe(index), [table, index]);
  const item = inspection.index.itemAt(index);
  const time = timeOf(inspection, index);
  const before = timeOf(inspection, row > 0 ? rows.last(row - 1) : undefined);
  const since =
    time !== undefined && before !== undefined && time >= before ? time - before : undefined;
  const text = run > 1 ? oneLine(joinDeltas(table, rows.all(row, PREVIEW_DELTAS)), 200) : summary;
  return (
    <div
      id={`row-${row}`}
      class={`event ${isGap(event) ? 'gap' : origin}`}
      role="row"
      aria-rowindex={row + 1}
      aria-selected={selected}
      style={{ top: `${top}px` }}
      // While the list follows new events, the row has moved on before a click ends.
      onMouseDown={() => store.reveal(index)}
    >
      {divider && (
        <div class="divider" role="gridcell">
          {divider}
        </div>
      )}
      <div class="cells">
        <span class="seq" role="gridcell">
          {numbered ? seq : `#${index + 1}`}
        </span>
        <span class="time" role="gridcell">
          {time === undefined ? '–' : clockTime(time)}
        </span>
        <span class={`since ${(since ?? 0) >= LONG_SILENCE_MS ? 'long' : ''}`} role="gridcell">
          {since !== undefined && `+${duration(since)}`}
        </span>
        {withSession && (
          <span class="session" role="gridcell">
            {oneLine(table.session(index).title, 60)}
          </span>
        )}
        <span class="type" role="gridcell" data-family={family} title={oneLine(type)}>
          {oneLine(type)}
        </span>
        <span class="summary" role="gridcell">
          {run > 1 && <span class="tag neutral">×{wholeNumber(run)}</span>}
          {cutFrom !== undefined && <span class="tag caution">Cut</span>}
          {item?.first === index && store.live.waitingFor(item) && (
            <span class="tag caution">Waiting</span>
          )}
          <VisibleText text={text} />
        </span>
        <span class="size" role="gridcell">
          {run === 1 && origin !== 'reconnect' && size(cutFrom ?? data.length)}
        </span>
      </div>
    </div>
  );
}
