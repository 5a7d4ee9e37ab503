import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { pan, ticksOf } from '@/lib/inspector/analysis/time-axis';
import { clockTime } from '../format';
import { percentOf } from './track';
import { drag, fractionAt, type Viewport } from './viewport';

const PIXELS_PER_TICK = 90;
const PIXELS_PER_CHARACTER = 7;
const [SECOND, MINUTE, DAY] = [1000, 60_000, 86_400_000];

function labelOf(time: number, step: number): string {
  if (step >= DAY)
    return new Date(time).toLocaleDateString('en', { month: 'short', day: 'numeric' });
  return clockTime(time).slice(0, step >= MINUTE ? 5 : step >= SECOND ? 8 : undefined);
}

interface Props {
  viewport: Viewport;
  scale: RefObject<HTMLDivElement | null>;
}

export function Axis({ viewport, scale }: Props): JSX.Element {
  const { range } = viewport;
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(scale.current?.clientWidth ?? 0));
    if (scale.current) observer.observe(scale.current);
    return () => observer.disconnect();
  }, []);
  const offset = -new Date(range.from).getTimezoneOffset() * MINUTE;
  const { step, times } = ticksOf(range, width / PIXELS_PER_TICK, offset);
  const hasRoom = (time: number): boolean =>
    width * (1 - percentOf(time, range) / 100) > PIXELS_PER_CHARACTER * labelOf(time, step).length;
  return (
    <div class="axis timeline-columns" aria-hidden="true">
      <span>Name</span>
      <div
        ref={scale}
        class="scale"
        onPointerDown={(event) =>
          drag(event, (start, now) => viewport.show(pan(range, start - now)))
        }
        onWheel={(event) => viewport.wheel(event, fractionAt(event, event.currentTarget))}
      >
        {times.filter(hasRoom).map((time) => (
          <span key={time} style={{ left: `${percentOf(time, range)}%` }}>
            {labelOf(time, step)}
          </span>
        ))}
      </div>
      <span>Time</span>
    </div>
  );
}
