import type { JSX } from 'preact';
import { wholeNumber } from '@/lib/model/text';
import './tabs.css';

interface Props<Id> {
  label: string;
  tabs: { id: Id; label: string; count?: number }[];
  selected: Id;
  onSelect(id: Id): void;
}

export function Tabs<Id extends string>({
  label,
  tabs,
  selected,
  onSelect,
}: Props<Id>): JSX.Element {
  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step || event.ctrlKey || event.metaKey) return;
    const index = (tabs.findIndex(({ id }) => id === selected) + step + tabs.length) % tabs.length;
    const button = (event.currentTarget as HTMLElement).children[index] as HTMLElement;
    button.focus();
    button.click();
  }

  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {tabs.map(({ id, label, count }) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === selected}
          tabIndex={id === selected ? 0 : -1}
          onClick={() => onSelect(id)}
        >
          {label} {count ? <span class="count">{wholeNumber(count)}</span> : null}
        </button>
      ))}
    </div>
  );
}
