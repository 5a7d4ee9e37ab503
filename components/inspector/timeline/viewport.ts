import type { Signal } from '@preact/signals';
import { fit, pan, zoom } from '@/lib/inspector/analysis/time-axis';
import type { Interval } from '@/lib/inspector/events/item';

const ZOOM_STEP = 2;
const PAN_STEP = 0.2;
const ZOOM_PER_WHEEL_PIXEL = 0.004;
const DRAG_AFTER_PIXELS = 3;

/** Where the pointer is across an element, from 0 to 1. */
export function fractionAt({ clientX }: MouseEvent, element: Element): number {
  const { left, width } = element.getBoundingClientRect();
  return Math.min(1, Math.max(0, (clientX - left) / width));
}

/** Follows a drag that begins with this event, as fractions of its element's width. */
export function drag(down: PointerEvent, onMove: (start: number, now: number) => void): void {
  if (down.button !== 0) return;
  const element = down.currentTarget as HTMLElement;
  const start = fractionAt(down, element);
  const ended = new AbortController();
  const { signal } = ended;
  const move = (event: PointerEvent): void => {
    if (Math.abs(event.clientX - down.clientX) > DRAG_AFTER_PIXELS)
      onMove(start, fractionAt(event, element));
  };
  element.setPointerCapture(down.pointerId);
  element.addEventListener('pointermove', move, { signal });
  element.addEventListener('lostpointercapture', () => ended.abort(), { signal });
}

/** The part of the time axis that is shown, and the ways to move it. */
export class Viewport {
  constructor(
    private readonly chosen: Signal<Interval | undefined>,
    readonly bounds: Interval,
  ) {}

  get range(): Interval {
    return this.chosen.value ?? this.bounds;
  }

  get isZoomed(): boolean {
    return this.chosen.value !== undefined;
  }

  show(range: Interval): void {
    this.chosen.value = fit(range, this.bounds);
  }

  readonly zoomIn = (): void => this.show(zoom(this.range, 1 / ZOOM_STEP));
  readonly zoomOut = (): void => this.show(zoom(this.range, ZOOM_STEP));
  readonly showAll = (): void => this.show(this.bounds);

  /** `pivot` is a fraction of the range. A sideways wheel pans. */
  wheel(event: WheelEvent, pivot: number): void {
    const { deltaX, deltaY, shiftKey } = event;
    event.preventDefault();
    if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY))
      this.show(pan(this.range, (deltaX || deltaY) / innerWidth));
    else this.show(zoom(this.range, Math.exp(deltaY * ZOOM_PER_WHEEL_PIXEL), pivot));
  }

  readonly onKeyDown = (event: KeyboardEvent): void => {
    const left = (): void => this.show(pan(this.range, -PAN_STEP));
    const right = (): void => this.show(pan(this.range, PAN_STEP));
    const { zoomIn, zoomOut, showAll } = this;
    const arrows = { '+': zoomIn, '=': zoomIn, '-': zoomOut, ArrowLeft: left, ArrowRight: right };
    const action = { ...arrows, w: zoomIn, s: zoomOut, a: left, d: right, 0: showAll }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
}
