// A record is the file in which an agent saves its own session, with one JSON row on each line.
import type { Step } from '@/lib/model/decoder';
import { asRecord, type JsonRecord } from '@/lib/model/json';
import type { RelayEvent } from '@/lib/protocol/relay';

/** Enough of a long text to recognise it by. */
const RAW_TEXT_LENGTH = 500;

/**
 * Steps take their ids from the record alone. The event log matches events by those ids, so a row
 * that was heard live is not added again from history.
 */
export type RecordEvent = Omit<RelayEvent, 'sessionId' | 'session' | 'request' | 'settled'>;

/** Turns the rows of one record into events, oldest first. It may begin at any row. */
export interface Translator {
  translate(row: JsonRecord): RecordEvent[];
}

/** What it takes to read a record that was imported as a file. */
export interface RecordFormat {
  /** The session that a row names. A row of another format names none. */
  sessionIdOf(row: JsonRecord): string | undefined;
  titleOf?(row: JsonRecord): string | undefined;
  translator(sessionId: string): Translator;
}

/** A turn's start or end is always an event of its own. */
export function turnEvent(step: Omit<Step, 'kind'>): Omit<RecordEvent, 'type'> {
  const { action, ending, output } = step;
  const summary =
    action === 'start' ? 'Turn started' : `Turn ${ending}${output ? `: ${output}` : ''}`;
  return { family: 'run', summary, steps: [{ kind: 'turn', ...step }] };
}

export function isTurnEvent({ steps = [] }: Pick<RecordEvent, 'steps'>): boolean {
  return steps[0]?.kind === 'turn';
}

/** For an event's `raw`. The steps hold each long text whole, and a copy would double the log. */
export function abridged(value: unknown): unknown {
  if (typeof value === 'string')
    return value.length > RAW_TEXT_LENGTH ? `${value.slice(0, RAW_TEXT_LENGTH)}…` : value;
  if (Array.isArray(value)) return value.map(abridged);
  if (asRecord(value) !== value) return value;
  return Object.fromEntries(
    Object.entries(asRecord(value)).map(([key, each]) => [key, abridged(each)]),
  );
}
