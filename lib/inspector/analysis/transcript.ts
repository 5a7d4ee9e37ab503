import { asRecord, stringify } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import { parseJson } from '@/lib/model/text';
import { describeEvent } from '../events/describe';
import type { EventTable } from '../events/event-table';
import type { Item } from '../events/item';

const MAX_ARGUMENTS = 30;
const CONTEXT_CHARACTERS = 60;

export function isCompaction({ kind, label = '' }: Item): boolean {
  return kind === 'phase' && label.startsWith('Compact');
}

/** The items that a person would read as the conversation. A redacted message has its place only. */
export function transcriptOf(items: Item[], redacted = false): Item[] {
  return items.filter((item) => {
    const { kind, text } = item;
    if (kind === 'message' || kind === 'reasoning') return redacted || Boolean(text);
    // The other phases are parts of a session's start-up.
    if (kind === 'phase') return isCompaction(item) || item.byUser || Boolean(text);
    return kind !== 'turn' && kind !== 'model';
  });
}

/** A change is shown once: with its request, unless that has none. */
export function changesToShow({ changes = [], request }: Item): FileChange[] {
  return changes.filter(({ path }) => !request?.changes?.some((asked) => asked.path === path));
}

/** A call's arguments by name, so that a command reads as it was typed, without escapes. */
export function argumentsOf(text: string): [name: string, value: string][] {
  const json = parseJson(text);
  const isRecord = asRecord(json) === json && !Array.isArray(json);
  const entries = Object.entries(asRecord(json));
  if (!isRecord || entries.length > MAX_ARGUMENTS) return [['input', text]];
  try {
    return entries.map(([name, value]) => [name, stringify(value)]);
  } catch {
    // Nested too deep to print.
    return [['input', text]];
  }
}

/** A command's output without its terminal colours, which the raw event still shows. */
export function withoutColours(output: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code begins with an escape
  return output.replace(/\x1b\[[\d;]*m/g, '');
}

function textsOf(item: Item): (string | null | undefined)[] {
  const { label, text, output } = item.kind === 'ending' ? (item.turn ?? item) : item;
  const changed = changesToShow(item).flatMap((change) =>
    change.type === 'patch'
      ? [change.path, change.patch]
      : [change.path, change.after, change.before],
  );
  return [
    text,
    output && withoutColours(output),
    ...changed,
    item.kind === 'message' ? undefined : label,
  ];
}

export function holds(item: Item, pattern: RegExp): boolean {
  return textsOf(item).some((text) => text && pattern.test(text));
}

/** An item's first match with the text around it, which may lie in a part that is folded away. */
export function excerptOf(item: Item, pattern: RegExp): [string, string, string] | undefined {
  for (const text of textsOf(item)) {
    const match = text ? pattern.exec(text) : null;
    if (!text || !match) continue;
    const [start, end] = [match.index, match.index + match[0].length];
    const before = text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start);
    return [before, match[0], text.slice(end, end + CONTEXT_CHARACTERS)];
  }
  return undefined;
}

/** The text that a run of deltas carries. */
export function joinDeltas(table: EventTable, indexes: number[]): string {
  const deltas = indexes.map((index) => {
    const { steps } = describeEvent(table.event(index), table.session(index).decoder);
    const delta = steps?.find(({ action }) => action === 'delta');
    return delta?.text ?? delta?.output ?? '';
  });
  return deltas.join('');
}
