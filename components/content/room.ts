import { signal } from '@preact/signals';

/** How much code a card can show without scrolling. */
export interface Room {
  rows: number;
  columns: number;
}

/** However small the window, this much is shown whole. */
export const LEAST_ROOM: Room = { rows: 12, columns: 50 };

const ROW_PX = 18;
const COLUMN_PX = 7.2;
/** The page's header and footer, and a card's heading and buttons. */
const AROUND_ROWS_PX = 190;
/** The margins, and the button that copies. */
const AROUND_COLUMNS_PX = 110;

export const room = signal(LEAST_ROOM);

/** Sets the room from the window's height and the width that the cards have. */
export function setRoom(width: number, height: number): void {
  const rows = Math.max(Math.floor((height - AROUND_ROWS_PX) / ROW_PX), LEAST_ROOM.rows);
  const columns = Math.max(Math.floor((width - AROUND_COLUMNS_PX) / COLUMN_PX), LEAST_ROOM.columns);
  if (rows !== room.peek().rows || columns !== room.peek().columns) room.value = { rows, columns };
}
