import { computed, signal } from '@preact/signals';
import { parseQuery, type Query } from '@/lib/inspector/query';
import type { EventCategory } from '@/lib/model/decoder';

/** What the person has set in the filter bar. */
export class Filter {
  readonly text = signal('');
  readonly families = signal<EventCategory[]>([]);
  readonly folds = signal(false);
  /** While an expression is not valid, nothing of the text filters. */
  readonly parsed = computed((): { query: Query; fault?: string } => {
    try {
      return { query: parseQuery(this.text.value, this.families.value) };
    } catch (error) {
      return { query: parseQuery('', this.families.value), fault: (error as Error).message };
    }
  });

  toggle(family: EventCategory): void {
    const others = this.families.value.filter((each) => each !== family);
    const wasOn = others.length < this.families.value.length;
    this.families.value = wasOn ? others : [...others, family];
  }

  clear(): void {
    this.text.value = '';
    this.families.value = [];
  }
}
