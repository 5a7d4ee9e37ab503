import { type Chunk, startAt } from '@/lib/model/chunk';
import type { EventIndex, EventType } from '../events/event-index';
import type { EventTable } from '../events/event-table';
import type { Item } from '../events/item';
import { normalName, type Query } from './query';

/** Whether an event passes. It must be asked in ascending order. */
type Test = (index: number) => boolean;

/** Remembers the answer for each key, and is quickest when asked of the same again. */
function cached<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, { key: Key; value: Value }>();
  let last: { key: Key; value: Value } | undefined;
  return (key) => {
    if (last && last.key === key) return last.value;
    last = known.get(key) ?? { key, value: compute(key) };
    known.set(key, last);
    return last.value;
  };
}

/** Searches a chunk's whole text for the next match, which is far quicker than event by event. */
function rawTextTest(table: EventTable, word: RegExp): Test {
  const scanner = new RegExp(word, 'gi');
  const nextMatch = cached((_: Chunk) => ({ from: -1, to: 0 }));
  return (index) => {
    const { chunk } = table.part(index);
    const offset = table.offset(index);
    const match = nextMatch(chunk);
    const start = startAt(chunk, offset);
    if (match.from < start) {
      scanner.lastIndex = start;
      match.from = scanner.exec(chunk.text)?.index ?? chunk.text.length + 1;
      match.to = Math.max(match.from, scanner.lastIndex);
    }
    return match.to <= startAt(chunk, offset + 1);
  };
}

function wordTest(table: EventTable, events: EventIndex | undefined, word: RegExp): Test {
  const inRawText = rawTextTest(table, word);
  if (!events) return inRawText;
  const inType = cached((type?: EventType) => word.test(type?.name ?? ''));
  return (index) => {
    if (inRawText(index) || inType(events.typeAt(index))) return true;
    const summary = events.summaryAt(index);
    return summary !== undefined && word.test(summary);
  };
}

function isChosen(name: string | undefined, wanted: string[], unwanted: string[]): boolean {
  const holds = (part: string): boolean => name !== undefined && normalName(name).includes(part);
  return !unwanted.some(holds) && (wanted.length === 0 || wanted.some(holds));
}

/** A call or a request has its own events. A turn, model call or phase has all in its time. */
function itemTest(table: EventTable, events: EventIndex, item: Item): Test {
  if (item.kind === 'tool' || item.kind === 'request')
    return (index) => {
      const subject = events.itemAt(index);
      return subject !== undefined && (subject === item || subject === item.request);
    };
  return (index) =>
    table.session(index) === item.session &&
    index >= item.first &&
    index <= (item.end ?? (item.leftOpen ? item.last : Infinity));
}

function decodedTests(table: EventTable, events: EventIndex, query: Query): Test[] {
  const { types, notTypes, tools, notTools, families = [], hidesHeartbeats, range, item } = query;
  const typePasses = cached(
    (type?: EventType) =>
      type !== undefined &&
      !(hidesHeartbeats && type.isHeartbeat) &&
      (families.length === 0 || families.includes(type.family)) &&
      isChosen(type.name, types, notTypes),
  );
  const toolPasses = cached((name?: string) => isChosen(name, tools, notTools));
  const tests: Test[] = [(index) => typePasses(events.typeAt(index))];
  if (tools.length + notTools.length > 0)
    tests.push((index) => {
      const subject = events.itemAt(index);
      return toolPasses(subject?.kind === 'tool' ? subject.label : undefined);
    });
  if (range)
    tests.push((index) => events.timeAt(index) >= range.from && events.timeAt(index) <= range.to);
  if (item) tests.push(itemTest(table, events, item));
  return tests;
}

/** Tests all of a query but its patterns. Without an index, it tests only what needs no decoding. */
export function matcherOf(table: EventTable, events: EventIndex | undefined, query: Query): Test {
  const { sessionKey, words } = query;
  const tests = events ? decodedTests(table, events, query) : [];
  if (sessionKey) tests.push((index) => table.session(index).key === sessionKey);
  tests.push(...words.map((word) => wordTest(table, events, word)));
  return (index) => {
    for (const test of tests) if (!test(index)) return false;
    return true;
  };
}
