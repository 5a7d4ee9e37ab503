import type { LoggedEvent } from '@/lib/model/logged-event';
import { parseJson } from '@/lib/model/text';
import { readableData } from './describe';

/** Keys whose values tie events together or say what kind they are. */
const STRUCTURAL = /^(id|type|role|status|op|tool|toolCallName)$|(Id|ID|_id)$/;
const ONE_WORD = /^[\w.:-]{0,100}$/;
const KEY = /^[\w$-]{0,50}$/;
const INSTANT = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;
/** Deeper than any real event, and far from the stack's limit. */
const MAX_DEPTH = 100;

function blank(text: string): string {
  return text && `[${text.length} characters]`;
}

function redactValue(value: unknown, key: string, depth: number): unknown {
  if (typeof value === 'string') {
    const isStructural = STRUCTURAL.test(key) || (key === 'name' && depth === 1);
    return (isStructural && ONE_WORD.test(value)) || INSTANT.test(value) ? value : blank(value);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) return null;
  if (Array.isArray(value)) return value.map((each) => redactValue(each, '', depth + 1));
  return Object.fromEntries(
    Object.entries(value).map(([name, each], position) => [
      // A key can be a path, or a question's text.
      KEY.test(name) ? name : `[key ${position}]`,
      redactValue(each, name, depth + 1),
    ]),
  );
}

/** Keeps an event's shape, ids, numbers and times, and of its other text only the length. */
export function redact(event: LoggedEvent): LoggedEvent {
  const json = parseJson(readableData(event));
  const data = json === undefined ? blank(event.data) : JSON.stringify(redactValue(json, '', 0));
  return { ...event, data };
}
