import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import {
  byUrgency,
  type Condition,
  type Diagnosis,
  diagnose,
} from '@/lib/inspector/analysis/diagnosis';
import { count, oneLine } from '@/lib/model/text';
import { VisibleText } from '../../content/visible-text';
import { now } from '../../ui/clock';
import type { InspectorStore } from '../state/inspector-store';
import { whyNotConnected } from '../state/live-state';
import { WaitingCard } from '../waiting-card';
import { subjectsOf } from './subjects';

const MAX_SESSIONS = 30;
const MAX_CARDS = 5;
const TONES: Record<Condition, string> = {
  waiting: 'caution',
  failed: 'danger',
  retrying: 'caution',
  'not-connected': 'caution',
  silent: 'caution',
  unknown: '',
  working: 'good',
  fine: 'good',
};

/** The chosen session's diagnosis, or else each top-level session's, the most urgent first. */
export function useDiagnoses(store: InspectorStore): Diagnosis[] {
  const subjects = useComputed(() => subjectsOf(store)).value;
  const chosen = store.chosenKey.value;
  const keys = new Set(subjects.map(({ key }) => key));
  const time = Math.max(now.value, Date.now());
  return subjects
    .filter(({ key, parentKey = '', status, notConnected }) => {
      if (chosen) return key === chosen;
      if (keys.has(parentKey)) return false;
      // Among all of the log's sessions, one that its server no longer lists is history.
      if (!store.imported.value) return status.isLive || notConnected;
      return status.state !== 'unknown' || subjects.length === 1;
    })
    .map((subject) => diagnose(subject, subjects, time))
    .sort(byUrgency);
}

interface Props {
  store: InspectorStore;
  diagnoses: Diagnosis[];
}

export function Diagnoses({ store, diagnoses }: Props): JSX.Element {
  const isOne = diagnoses.length === 1 && Boolean(store.choice.value);
  const notable = diagnoses.filter(({ condition }, at) => at === 0 || condition !== 'fine');
  const shown = notable.slice(0, MAX_SESSIONS);
  const others = diagnoses.length - shown.length;
  const waiting = store.waiting.value;
  const cards = waiting
    .slice(0, MAX_CARDS)
    .map((each) => <WaitingCard key={each.key} waiting={each} />);
  const notConnected = store.choice.value
    ? []
    : store.inbox.connections.value.flatMap((each) => whyNotConnected(each) ?? []);
  return (
    <section class="stack" aria-label="Diagnosis">
      {shown.map((diagnosis) => (
        <Sentence key={diagnosis.subject.key} store={store} diagnosis={diagnosis} named={!isOne} />
      ))}
      {notConnected.map((why) => (
        <p key={why} class="notice caution">
          {why}, so what its sessions are doing is not known.
        </p>
      ))}
      {shown.length === 0 && store.inbox.ready.value && (
        <p class="notice">There is no session to report on.</p>
      )}
      {others > 0 && (
        <p class="hint">
          {count(others, 'other session')} {notable.length > shown.length ? 'not shown' : 'at rest'}
          .
        </p>
      )}
      {cards}
      {waiting.length > cards.length && (
        <p class="hint">{count(waiting.length - cards.length, 'more request')} after these.</p>
      )}
    </section>
  );
}

function Sentence(props: {
  store: InspectorStore;
  diagnosis: Diagnosis;
  named: boolean;
}): JSX.Element {
  const { store, diagnosis, named } = props;
  const { subject, cause, condition, sentence } = diagnosis;
  const { index } = cause.status;
  return (
    <div class={`notice diagnosis ${TONES[condition]}`}>
      <p>
        {named && <strong>{oneLine(subject.title, 80)}: </strong>}
        <VisibleText text={sentence} />
      </p>
      <div class="row">
        {index !== undefined && condition !== 'fine' && (
          <button type="button" onClick={() => store.reveal(index)}>
            Go to its event
          </button>
        )}
        {(named || cause !== subject) && (
          <button type="button" onClick={() => store.chooseSession(cause)}>
            {cause === subject ? 'Open session' : 'Open sub-agent'}
          </button>
        )}
      </div>
    </div>
  );
}
