import type { Signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { ListedRequest } from '@/lib/browser/protocol';
import { sessionName } from '../../requests/card-heading';
import { RequestCard } from '../../requests/request-card';
import { isBatchable } from '../batch/batchable';
import { StepActions, StepHeading } from '../batch/step';
import type { Slot } from './slots';

interface Props {
  slots: Slot[];
  /** The keys of the approvals that are selected for a batch. */
  selection: Signal<string[]>;
}

/** One card, or the cards of one step. A card keeps its element when others join it. */
export function CardGroup({ slots, selection }: Props): JSX.Element {
  const group = useRef<HTMLDivElement>(null);
  const members = slots.filter(({ isVacant }) => !isVacant).map(({ waiting }) => waiting);
  const [first] = members;
  const isStep = first !== undefined && slots.length > 1;
  const step = isStep && {
    class: 'step',
    role: 'group' as const,
    'aria-label': `One change in ${sessionName(first.source)}`,
  };
  return (
    <div ref={group} {...step}>
      {isStep && <StepHeading members={slots.map(({ waiting }) => waiting)} />}
      {slots.map(({ waiting, isVacant }, index) =>
        isVacant ? (
          <p
            key={waiting.key}
            class="vacancy muted"
            data-key={waiting.key}
            style={{ height: heightOf(group.current, waiting.key) }}
          >
            Answered elsewhere, or no longer waiting.
          </p>
        ) : (
          <Card
            key={waiting.key}
            waiting={waiting}
            isInStep={isStep}
            continues={index > 0}
            selection={selection}
          />
        ),
      )}
      {isStep && <StepActions step={group} members={members} />}
    </div>
  );
}

interface CardProps extends Pick<Props, 'selection'> {
  waiting: ListedRequest;
  isInStep: boolean;
  continues: boolean;
}

/** An unchanged request keeps its element, so that an arrival redraws one card. */
function Card({ waiting, isInStep, continues, selection }: CardProps): JSX.Element {
  return useMemo(
    () => (
      <RequestCard waiting={waiting} continues={continues}>
        {isBatchable(waiting, isInStep) && <Select cardKey={waiting.key} selection={selection} />}
      </RequestCard>
    ),
    [waiting, isInStep, continues],
  );
}

function Select({
  cardKey,
  selection,
}: { cardKey: string } & Pick<Props, 'selection'>): JSX.Element {
  const others = selection.value.filter((key) => key !== cardKey);
  const isSelected = others.length < selection.value.length;
  return (
    <input
      type="checkbox"
      aria-label="Select for a batch"
      title="Select for a batch"
      checked={isSelected}
      data-select
      onChange={() => {
        selection.value = isSelected ? others : [...others, cardKey];
      }}
    />
  );
}

/** During a render, the page still holds what the last one drew. */
function heightOf(group: HTMLElement | null, key: string): string {
  const drawn = group?.querySelector(`[data-key="${CSS.escape(key)}"]`);
  return `${drawn?.getBoundingClientRect().height}px`;
}
