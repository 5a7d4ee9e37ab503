import { computed, signal } from '@preact/signals';
import type { Interval, Item } from '@/lib/inspector/events/item';
import { parseTerms, type Terms } from '@/lib/inspector/filter/query';
import type { EventCategory } from '@/lib/model/decoder';

/** What the person has set to narrow the list of events. */
export class Filter {
  readonly text = signal('');
  readonly families = signal<EventCategory[]>([]);
  readonly folds = signal(false);
  readonly showsHeartbeats = signal(false);
  readonly showsSubAgents = signal(false);
  /** Both are chosen on the timeline. */
  readonly range = signal<Interval>();
  readonly item = signal<Item>();
  /** While an expression is not valid, nothing of the text filters. */
  readonly parsed = computed((): { terms: Terms; error?: string } => {
    try {
      return { terms: parseTerms(this.text.value) };
    } catch (error) {
      return { terms: parseTerms(''), error: (error as Error).message };
    }
  });

  toggle(family: EventCategory): void {
    const others = this.families.value.filter((each) => each !== family);
    const wasOn = others.length < this.families.value.length;
    this.families.value = wasOn ? others : [...others, family];
  }
}
