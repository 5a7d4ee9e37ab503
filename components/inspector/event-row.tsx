// biome-ignore-all lint/a11y/useSemanticElements: a virtual list cannot be laid out as a table
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus and names the active row
import type { JSX } from 'preact';
import { describeEvent } from '@/lib/inspector/describe';
import type { Inspection } from '@/lib/inspector/inspection';
import type { Gist } from '@/lib/inspector/story';
import { joinDeltas } from '@/lib/inspector/transcript';
import { oneLine } from '@/lib/model/text';
import { VisibleText } from '../ui/visible-text';
import { amount, clockTime, duration, size } from './format';
import type { Workbench } from './workbench';

/** Enough deltas to fill a line. */
const PREVIEW_DELTAS = 60;
const LONG_GAP_MS = 5_000;

interface Props {
  bench: Workbench;
  row: number;
  top: number;
  divider?: string;
  selected: boolean;
  withSession: boolean;
  /** The server numbers the events in view. Otherwise each shows its position. */
  numbered: boolean;
}

/** The story may not have come this far yet. */
export function gistOf({ story, table }: Inspection, index: number): Omit<Gist, 'isDelta'> {
  return story.gists[index] ?? describeEvent(table.event(index), table.source(index).decoder);
}

function asTime(inspection: Inspection, index: number | undefined): number | undefined {
  if (index === undefined) return undefined;
  return inspection.table.event(index).at ?? gistOf(inspection, index).time;
}

export function EventRow(props: Props): JSX.Element {
  const { bench, row, top, divider, selected, withSession, numbered } = props;
  const { inspection } = bench;
  const { table, rows } = inspection;
  const index = rows.first(row);
  const run = rows.count(row);
  const { seq, origin, cutFrom, data } = table.event(index);
  const { type, family, summary, item } = gistOf(inspection, index);
  const time = asTime(inspection, index);
  const before = asTime(inspection, row > 0 ? rows.last(row - 1) : undefined);
  const gap =
    time !== undefined && before !== undefined && time >= before ? time - before : undefined;
  const text = run > 1 ? oneLine(joinDeltas(table, rows.all(row, PREVIEW_DELTAS)), 200) : summary;
  return (
    <div
      id={`row-${row}`}
      class={`event ${origin}`}
      role="row"
      aria-rowindex={row + 1}
      aria-selected={selected}
      style={{ top: `${top}px` }}
      // While the list follows new events, the row has moved on before a click ends.
      onMouseDown={() => bench.reveal(index)}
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
        <span class={`since ${(gap ?? 0) >= LONG_GAP_MS ? 'long' : ''}`} role="gridcell">
          {gap !== undefined && `+${duration(gap)}`}
        </span>
        {withSession && (
          <span class="session" role="gridcell">
            {oneLine(table.source(index).title, 60)}
          </span>
        )}
        <span class="type" role="gridcell" data-family={family} title={oneLine(type)}>
          {oneLine(type)}
        </span>
        <span class="summary" role="gridcell">
          {run > 1 && <span class="tag neutral">×{amount(run)}</span>}
          {cutFrom !== undefined && <span class="tag caution">Cut</span>}
          {item?.first === index && bench.waitingFor(item) && (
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
