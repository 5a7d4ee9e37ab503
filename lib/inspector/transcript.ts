import { asRecord } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';
import { describeEvent } from './describe';
import type { EventTable } from './event-table';
import type { Item } from './thread';

const MAX_ARGUMENTS = 30;

/** The items that a person would read as the conversation. */
export function transcriptOf(items: Item[]): Item[] {
  return items.filter(({ kind, text }) =>
    kind === 'message' || kind === 'reasoning'
      ? text?.trim()
      : kind !== 'model' && kind !== 'phase',
  );
}

/** A call's plain arguments by name, so that a command reads as it was typed, without escapes. */
export function argumentsOf(text: string): [name: string, value: string][] {
  const json = parseJson(text);
  const entries = Array.isArray(json) ? [] : Object.entries(asRecord(json));
  const isFlat = entries.every(([, value]) => typeof value !== 'object' || value === null);
  if (!isFlat || entries.length === 0 || entries.length > MAX_ARGUMENTS) return [['input', text]];
  return entries.map(([name, value]) => [name, String(value)]);
}

/** A command's output without its terminal colours, which the raw event still shows. */
export function withoutColours(output: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code begins with an escape
  return output.replace(/\x1b\[[\d;]*m/g, '');
}

/** The text that a run of deltas carries. */
export function joinDeltas(table: EventTable, indexes: number[]): string {
  const deltas = indexes.map((index) => {
    const step = describeEvent(table.event(index), table.source(index).decoder).steps?.at(-1);
    return step?.text ?? step?.output ?? '';
  });
  return deltas.join('');
}
