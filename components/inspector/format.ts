import type { Usage } from '@/lib/model/session';
import { wholeNumber } from '@/lib/model/text';

/** Local time of day, to the millisecond. */
export function clockTime(time: number): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return '';
  const pad = (number: number, digits = 2): string => String(number).padStart(digits, '0');
  return `${pad(date.getHours())}:${pad(date.getMinutes())}:${pad(date.getSeconds())}.${pad(date.getMilliseconds(), 3)}`;
}

/** Nothing for a time of today. */
export function earlierDay(time: number): string | undefined {
  const date = new Date(time);
  if (date.toDateString() === new Date().toDateString()) return undefined;
  return date.toLocaleDateString('en', { dateStyle: 'medium' });
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms < 3_600_000) return `${(ms / 60_000).toFixed(1)} min`;
  return `${(ms / 3_600_000).toFixed(1)} h`;
}

/** Counts a character as a byte, which is exact for the ASCII that most events are. */
export function size(characters: number): string {
  if (characters < 1024) return `${characters} B`;
  if (characters < 2 ** 20) return `${(characters / 1024).toFixed(1)} kB`;
  return `${(characters / 2 ** 20).toFixed(1)} MB`;
}

export function tokens({ input, output, cost }: Usage): string {
  return `${wholeNumber(input)} in, ${wholeNumber(output)} out${cost ? `, $${cost.toFixed(cost < 1 ? 4 : 2)}` : ''}`;
}
