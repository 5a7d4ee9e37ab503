import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ProblemGroup } from '@/lib/inspector/analysis/problems';
import { isGap } from '@/lib/model/logged-event';
import { oneLine, wholeNumber } from '@/lib/model/text';
import { VisibleText } from '../../content/visible-text';
import { clockTime } from '../format';
import type { InspectorStore } from '../state/inspector-store';
import { WhenIndexed } from '../when-indexed';
import { Diagnoses, useDiagnoses } from './diagnoses';
import './problems.css';

const FIRST_ENTRIES = 10;
const MORE_ENTRIES = 200;

export function ProblemsView({ store }: { store: InspectorStore }): JSX.Element {
  const diagnoses = useDiagnoses(store);
  const { index, table } = store.inspection;
  const problems = store.problems.value;
  // An eviction has no event of its own to list.
  const gaps = index.notable.flatMap(({ kind, first }) =>
    kind === 'gap' && isGap(table.event(first)) ? first : [],
  );
  // It has no event to list. Among all sessions, nearly every old one would have it.
  const endsInGap = store.chosenSession?.endsInGap;
  const isWell =
    !endsInGap &&
    diagnoses.length > 0 &&
    diagnoses.every(({ condition }) => condition === 'fine' || condition === 'working');
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="stack scroller problems" tabIndex={0}>
      <Diagnoses store={store} diagnoses={diagnoses} />
      <WhenIndexed store={store}>
        {isWell && table.length > 0 && problems.length + gaps.length === 0 && (
          <p class="muted">No problems found.</p>
        )}
        {endsInGap && (
          <p class="notice caution">
            The log may lack this session’s latest events, so problems among them are not listed.
          </p>
        )}
        {problems.map((group) => (
          <Group key={group.title} store={store} tone="danger" {...group} />
        ))}
        {gaps.length > 0 && (
          <Group store={store} tone="caution" title="Gaps in the log" indexes={gaps} />
        )}
      </WhenIndexed>
    </div>
  );
}

interface Props extends ProblemGroup {
  store: InspectorStore;
  tone: 'danger' | 'caution';
}

/** The latest first. */
function Group({ store, title, indexes, tone }: Props): JSX.Element {
  const { inspection } = store;
  const { table } = inspection;
  const [limit, setLimit] = useState(FIRST_ENTRIES);
  return (
    <section class="findings" aria-label={title}>
      <h2>
        {title} <span class={`tag ${tone}`}>{wholeNumber(indexes.length)}</span>
      </h2>
      {indexes
        .slice(-limit)
        .reverse()
        .map((index) => {
          const { type, summary } = inspection.describe(index);
          const item = inspection.index.itemAt(index);
          const session = table.session(index);
          const isNamed = table.firsts.size > 1 && session.key !== store.chosenKey.value;
          return (
            <button key={index} type="button" onClick={() => store.reveal(index)}>
              <span class="muted">{clockTime(inspection.index.timeAt(index))} </span>
              <code>{oneLine(type, 60)}</code>{' '}
              <VisibleText
                text={item?.failed && item.output ? oneLine(item.output, 200) : summary}
              />
              {isNamed && <span class="muted"> · {oneLine(session.title, 60)}</span>}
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
