import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine } from '@/lib/model/text';
import { VisibleText } from '../ui/visible-text';
import { gistOf } from './event-row';
import { amount } from './format';
import { longTitleOf } from './item-title';
import type { Workbench } from './workbench';

const FIRST_ENTRIES = 20;
const MORE_ENTRIES = 200;

export function ProblemsView({ bench }: { bench: Workbench }): JSX.Element {
  const { story } = bench.inspection;
  if (story.isFarBehind || bench.loading.value) return <p class="empty">Reading the events…</p>;
  const problems = bench.problems.value;
  const open = story.open.filter(
    ({ kind }) => kind !== 'turn' && kind !== 'message' && kind !== 'reasoning',
  );
  const titles = new Map(open.map((item) => [item.first, longTitleOf(item)]));
  return (
    <div class="stack scroller">
      {problems.length === 0 && <p class="notice good">No problems found.</p>}
      {problems.map(({ title, indexes }) => (
        <Group key={title} bench={bench} title={title} indexes={indexes} />
      ))}
      {open.length > 0 && (
        <Group
          bench={bench}
          title="Still open at the last event"
          indexes={[...titles.keys()]}
          titles={titles}
        />
      )}
    </div>
  );
}

interface Props {
  bench: Workbench;
  title: string;
  indexes: number[];
  /** What to say of an event in place of its summary. */
  titles?: Map<number, string>;
}

function Group({ bench, title, indexes, titles }: Props): JSX.Element {
  const { inspection } = bench;
  const { table } = inspection;
  const [limit, setLimit] = useState(FIRST_ENTRIES);
  return (
    <section class="findings" aria-label={title}>
      <h2>
        {title} <span class={`tag ${titles ? 'neutral' : 'danger'}`}>{amount(indexes.length)}</span>
      </h2>
      {indexes.slice(0, limit).map((index) => {
        const { type, summary } = gistOf(inspection, index);
        return (
          <button key={index} type="button" onClick={() => bench.reveal(index)}>
            {table.firsts.size > 1 && (
              <span class="muted">{oneLine(table.source(index).title, 40)} </span>
            )}
            <code>{oneLine(type, 60)}</code> <VisibleText text={titles?.get(index) ?? summary} />
          </button>
        );
      })}
      {indexes.length > limit && (
        <button type="button" class="quiet" onClick={() => setLimit(limit + MORE_ENTRIES)}>
          Show more
        </button>
      )}
    </section>
  );
}
