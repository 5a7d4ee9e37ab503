import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Bar } from '@/lib/inspector/analysis/bars';
import type { Lane } from '@/lib/inspector/analysis/timeline';
import type { Interval } from '@/lib/inspector/events/item';
import { oneLine } from '@/lib/model/text';
import type { InspectorStore } from '../state/inspector-store';
import { useVirtualList } from '../use-virtual-list';
import { Axis } from './axis';
import { BarRow } from './bar-row';
import { Track } from './track';
import { fractionAt, type Viewport } from './viewport';

/** As in timeline.css. */
const ROW_PIXELS = 24;

/** Each lane's heading, if there are several, and its bars in a range. */
function rowsOf(lanes: Lane[], range: Interval | undefined): (Lane | Bar)[] {
  const isShown = ({ extent }: Bar): boolean =>
    !range || (extent !== undefined && extent.to >= range.from && extent.from <= range.to);
  return lanes.flatMap((lane): (Lane | Bar)[] => {
    const bars = lane.bars.filter(isShown);
    return lanes.length > 1 && bars.length > 0 ? [lane, ...bars] : bars;
  });
}

interface Props {
  store: InspectorStore;
  lanes: Lane[];
  /** Absent if nothing has a time. */
  viewport?: Viewport;
}

export function LaneRows({ store, lanes, viewport }: Props): JSX.Element {
  const chosen = store.filter.range.value;
  const range = viewport?.range ?? { from: 0, to: 1 };
  const rows = useMemo(() => rowsOf(lanes, chosen), [lanes, chosen]);
  const { scrolls } = store.navigation;
  const scroller = useRef<HTMLDivElement>(null);
  const scale = useRef<HTMLDivElement>(null);
  const list = useVirtualList({
    scroller,
    count: rows.length,
    estimatedPixels: ROW_PIXELS,
    startsAtEnd: false,
    saved: scrolls.timeline,
    save(scroll): void {
      scrolls.timeline = scroll;
    },
  });

  /** A plain wheel scrolls the rows. */
  function onWheel(event: WheelEvent): void {
    const { ctrlKey, metaKey, shiftKey, deltaX, deltaY } = event;
    const movesTime = ctrlKey || metaKey || shiftKey || Math.abs(deltaX) > Math.abs(deltaY);
    if (movesTime && scale.current) viewport?.wheel(event, fractionAt(event, scale.current));
  }

  return (
    <>
      {viewport && <Axis viewport={viewport} scale={scale} />}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div ref={scroller} class="timeline-rows" tabIndex={0} onWheel={onWheel}>
        <div class="virtual-list" style={{ height: `${list.getTotalSize()}px` }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const row = rows[index];
            return (
              <div key={index} style={{ top: `${start}px` }}>
                {row && 'bars' in row && <LaneHeading lane={row} range={range} />}
                {row && 'item' in row && <BarRow store={store} bar={row} range={range} />}
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}

function LaneHeading({ lane, range }: { lane: Lane; range: Interval }): JSX.Element {
  const { session, depth, segments } = lane;
  return (
    <div class="timeline-row timeline-columns lane">
      <h2 class="bar-name">
        <span>
          {depth > 0 && `${'↳ '.repeat(Math.min(depth, 4))}Sub-agent: `}
          {oneLine(session.title)}
        </span>
      </h2>
      <span class="track">
        <Track segments={segments} range={range} />
      </span>
    </div>
  );
}
