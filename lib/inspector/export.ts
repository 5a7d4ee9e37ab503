import type { EventTable } from './event-table';
import { redact } from './redact';
import { Slices } from './slices';

export const FORMAT = 'session-companion-events';
export const VERSION = 1;

/** JSON Lines, in pieces: a header, then each event with the position of its session. */
export async function exportEvents(table: EventTable, redacted: boolean): Promise<string[]> {
  const { length } = table;
  const sources = [...table.firsts.keys()];
  const positions = new Map(sources.map((source, position) => [source, position]));
  const sessions = sources.map(({ kind, title, evicted, lost }, position) => ({
    kind,
    title: redacted ? `Session ${position + 1}` : title,
    evicted,
    lost,
  }));
  const pieces = [`${JSON.stringify({ format: FORMAT, version: VERSION, redacted, sessions })}\n`];
  const slices = new Slices();
  for (let index = 0; index < length; await slices.next()) {
    const lines: string[] = [];
    do {
      const event = redacted ? redact(table.event(index)) : table.event(index);
      lines.push(JSON.stringify({ session: positions.get(table.source(index)), ...event }), '\n');
    } while (++index < length && !slices.isSpent);
    pieces.push(lines.join(''));
  }
  return pieces;
}
