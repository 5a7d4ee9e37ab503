import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { count, oneLine } from '@/lib/model/text';
import { VisibleText } from '../../content/visible-text';
import { LongText } from '../long-text';

const PAGE_ENTRIES = 100;
/** Shared out among a node's children, so that a wide or deep value opens only so far. */
const OPEN_ENTRIES = 300;

export function JsonTree({ value }: { value: unknown }): JSX.Element {
  return (
    <div class="json mono">
      {isBranch(value) ? <Entries value={value} budget={OPEN_ENTRIES} /> : <Leaf value={value} />}
    </div>
  );
}

function isBranch(value: unknown): value is object {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}

function Leaf({ value }: { value: unknown }): JSX.Element {
  if (typeof value !== 'string') return <span class="literal">{JSON.stringify(value)}</span>;
  return (
    <span class="string">
      "<LongText text={value} />"
    </span>
  );
}

function Entries({ value, budget }: { value: object; budget: number }): JSX.Element {
  const [limit, setLimit] = useState(PAGE_ENTRIES);
  // Kept, because the pane is drawn again for each event that arrives.
  return useMemo(() => {
    const entries = Object.entries(value);
    const branches = entries.filter(([, each]) => isBranch(each)).length;
    const share = (budget - entries.length) / Math.max(branches, 1.5);
    return (
      <>
        {entries.slice(0, limit).map(([name, each]) =>
          isBranch(each) ? (
            <Branch key={name} name={name} value={each} budget={share} />
          ) : (
            <div key={name}>
              <Name name={name} /> <Leaf value={each} />
            </div>
          ),
        )}
        {entries.length > limit && (
          <button type="button" class="quiet small" onClick={() => setLimit(limit * 2)}>
            Show more ({entries.length - limit} left)
          </button>
        )}
      </>
    );
  }, [value, limit]);
}

function Name({ name }: { name: string }): JSX.Element {
  return (
    <span class="name">
      <VisibleText text={oneLine(name, 200)} />:
    </span>
  );
}

function Branch({
  name,
  value,
  budget,
}: {
  name: string;
  value: object;
  budget: number;
}): JSX.Element {
  const { length } = Object.keys(value);
  const [open, setOpen] = useState(length <= budget);
  return (
    <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <Name name={name} />{' '}
        <span class="muted">{count(length, Array.isArray(value) ? 'item' : 'field')}</span>
      </summary>
      {open && <Entries value={value} budget={budget} />}
    </details>
  );
}
