import { shortcutOf } from '../../requests/keys/keyboard';

const FILES = '.file-row[aria-expanded]';
const STOPS = `.changes-toggle, ${FILES}, .quote, .gap`;

/** The stop after or before the one in focus. With Shift, the next file. */
function neighbour(event: KeyboardEvent, step: 1 | -1): HTMLElement | undefined {
  const stops = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(STOPS)];
  const at = stops.indexOf(event.target as HTMLElement);
  const ahead = step > 0 ? stops.slice(at + 1) : stops.slice(0, Math.max(at, 0)).reverse();
  return ahead.find((stop) => !event.shiftKey || stop.matches(FILES));
}

/** The arrows walk a review as they do a tree. A key that leads nowhere is left to the card. */
export function onReviewKey(event: KeyboardEvent): void {
  const key = shortcutOf(event);
  const row = (event.target as Element).closest('.changed-file')?.querySelector<HTMLElement>(FILES);
  const opensOrCloses = key === (row?.ariaExpanded === 'true' ? 'arrowleft' : 'arrowright');
  const step = key === 'arrowdown' ? 1 : key === 'arrowup' ? -1 : undefined;
  const next = step ? neighbour(event, step) : opensOrCloses && row;
  if (!next) return;
  event.preventDefault();
  event.stopPropagation();
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: 'nearest' });
  if (opensOrCloses) next.click();
}
