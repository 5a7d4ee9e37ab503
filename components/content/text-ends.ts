import { LEAST_ROOM, type Room } from './room';

const HEAD_ROWS = 5;
const TAIL_ROWS = 3;

export interface Ends {
  head: string;
  tail: string;
  /** Where the tail starts in the text. */
  tailStart: number;
  /** How much is left out. */
  lines: number;
  characters: number;
  rows: number;
}

/** About how many rows a text takes. */
export function rowsIn(text: string): number {
  return Math.max(lineEndsIn(text), Math.ceil(text.length / LEAST_ROOM.columns));
}

function lineEndsIn(text: string): number {
  return text.length - text.replaceAll('\n', '').length;
}

/** The two ends of a text that does not fit the room. The head grows by `more` characters. */
export function endsOf(text: string, more = 0, room: Room = LEAST_ROOM): Ends | undefined {
  // A row is a line, or as much of one as fits the width.
  const row = new RegExp(`[^\n]{1,${room.columns}}\n?|\n`, 'gu');
  // More than the room can hold, even in characters of two UTF-16 units.
  const sample = 2 * (room.rows + 1) * (room.columns + 1);
  const rows = text.slice(0, sample).match(row) ?? [];
  if (rows.length <= room.rows) return undefined;
  const head = text.slice(0, rows.slice(0, HEAD_ROWS).join('').length + more);
  // Blank lines at the very end must not push the last real ones out of view.
  const rest = text.slice(head.length, text.trimEnd().length);
  const tail = (rest.slice(-sample).match(row) ?? []).slice(-TAIL_ROWS).join('');
  const tailStart = head.length + rest.length - tail.length;
  const hidden = text.slice(head.length, tailStart) + text.slice(tailStart + tail.length);
  if (more > 0 && tailStart === head.length) return undefined;
  return {
    head,
    tail,
    tailStart,
    lines: lineEndsIn(hidden),
    characters: hidden.length,
    rows: rowsIn(hidden),
  };
}
