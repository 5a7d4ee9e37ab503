import { batch, signal } from '@preact/signals';
import type { EventTable } from '@/lib/inspector/events/event-table';
import type { SavedScroll } from '../use-virtual-list';

export const VIEW_LABELS = {
  events: 'Events',
  transcript: 'Transcript',
  timeline: 'Timeline',
  problems: 'Problems',
};
export type View = keyof typeof VIEW_LABELS;

export function isView(name: string | null): name is View {
  return name !== null && Object.hasOwn(VIEW_LABELS, name);
}

/** Where the person is in each view. It outlasts a change of view or of filter. */
export class Navigation {
  readonly view = signal<View>('events');
  /** What the side pane shows: an event by its index, or the requests that wait. */
  readonly opened = signal<number | 'waiting'>();
  /** An event that the list has yet to scroll to. */
  readonly target = signal<number>();
  readonly follows = signal(true);
  /** The event at the top of the list, and how many pixels of its row are above the edge. */
  readonly place = signal({ index: 0, offset: 0 });
  readonly transcriptSearch = signal('');
  scrolls: Partial<Record<View, SavedScroll>> = {};
  /** Transcript's last entry as it was last drawn, and how many entries history has put before it. */
  transcriptEnd?: { table: EventTable; event: number; position: number; prepended: number };

  reset(follows: boolean): void {
    this.opened.value = this.target.value = undefined;
    this.follows.value = follows;
    this.place.value = { index: 0, offset: 0 };
    this.scrolls = {};
    this.transcriptEnd = undefined;
  }

  open(index: number): void {
    batch(() => {
      this.view.value = 'events';
      this.opened.value = this.target.value = index;
    });
  }

  /** Finds the same events again in a table that was read anew. */
  carryOver(before: EventTable, after: EventTable): void {
    if (before.length === 0) return;
    const moved = (index: number): number => after.find(before, index);
    const { index, offset } = this.place.peek();
    this.place.value = { index: Math.max(0, moved(index)), offset };
    this.target.value = undefined;
    const opened = this.opened.peek();
    if (typeof opened !== 'number') return;
    const now = moved(opened);
    const isSame = now >= 0 && after.event(now).data === before.event(opened).data;
    this.opened.value = isSame ? now : undefined;
  }
}
