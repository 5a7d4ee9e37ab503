import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { pan } from '@/lib/inspector/analysis/time-axis';
import type { Lane } from '@/lib/inspector/analysis/timeline';
import { percentOf, placeOf, Track } from './track';
import { drag, fractionAt, type Viewport } from './viewport';

const MAX_LANES = 8;

/** The whole time at a glance. Dragging chooses a range, or moves the one that is chosen. */
export function Overview({ lanes, viewport }: { lanes: Lane[]; viewport: Viewport }): JSX.Element {
  const { bounds, range, isZoomed } = viewport;
  const timeAt = (fraction: number): number => bounds.from + (bounds.to - bounds.from) * fraction;
  const tracks = useMemo(
    () =>
      lanes
        .slice(0, MAX_LANES)
        .map(({ session, segments }) => (
          <Track key={session.key} segments={segments} range={bounds} />
        )),
    [lanes],
  );

  function onPointerDown(event: PointerEvent): void {
    drag(event, (start, now) => {
      const [a, b] = [timeAt(start), timeAt(now)];
      const holdsRange = isZoomed && a >= range.from && a <= range.to;
      if (holdsRange) viewport.show(pan(range, (b - a) / (range.to - range.from)));
      else viewport.show({ from: Math.min(a, b), to: Math.max(a, b) });
    });
  }

  function onWheel(event: WheelEvent): void {
    const time = timeAt(fractionAt(event, event.currentTarget as Element));
    viewport.wheel(event, Math.min(1, Math.max(0, percentOf(time, range) / 100)));
  }

  return (
    <div
      class="overview"
      role="img"
      aria-label="Overview of the whole time"
      title="Drag to choose a range. Scroll to zoom. Double-click to show all."
      onPointerDown={onPointerDown}
      onWheel={onWheel}
      onDblClick={viewport.showAll}
    >
      {tracks}
      {isZoomed && <div class="chosen-range" style={placeOf(range, bounds)} />}
    </div>
  );
}
