import { wholeNumber } from '@/lib/model/text';

/** The same for an export and an import, so that whatever is saved can be loaded. */
const MAX_FILE_EVENTS = 5_000_000;
const MAX_FILE_BYTES = 2 * 2 ** 30;
/** A JSON array is read as one string, and a string holds little more. */
export const MAX_ARRAY_BYTES = 500 * 2 ** 20;

export function checkLimits(events: number, bytes: number): void {
  if (bytes > MAX_FILE_BYTES) throw new Error(`It is larger than ${MAX_FILE_BYTES / 2 ** 30} GB.`);
  if (events > MAX_FILE_EVENTS)
    throw new Error(`It holds more than ${wholeNumber(MAX_FILE_EVENTS)} events.`);
}
