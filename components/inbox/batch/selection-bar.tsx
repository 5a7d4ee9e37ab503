import type { JSX } from 'preact';
import { count } from '@/lib/model/text';

interface Props {
  selected: number;
  onSelectAll(): void;
  onReview(): void;
}

export function SelectionBar({ selected, onSelectAll, onReview }: Props): JSX.Element {
  return (
    <aside class="selection row spread" aria-label="Selection">
      {count(selected, 'approval')} selected
      <div class="row">
        <button type="button" class="quiet" onClick={onSelectAll}>
          Select all
        </button>
        <button type="button" class="primary" onClick={onReview}>
          Review together
        </button>
      </div>
    </aside>
  );
}
