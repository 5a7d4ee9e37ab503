import type { ChangedFile } from '../content/diff/files';
import type { Line } from '../content/diff/lines';
import { additionTo, quoteOf } from './changes/quote';

/** By reply box, the control that had the focus when a line was last quoted into it. */
const origins = new WeakMap<Element, HTMLElement>();

/** Adds a diff's line to the reply in `card`, and leaves the cursor below it for the remark. */
export function quoteInto(card: HTMLElement | null, line: Line, file: ChangedFile): void {
  const box = card?.querySelector<HTMLTextAreaElement>('.message-box');
  if (!box) return;
  const origin = document.activeElement;
  if (origin instanceof HTMLElement && origin.matches('.quote')) origins.set(box, origin);
  else origins.delete(box);
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
  // No other way of editing a box lets Ctrl+Z take the quote back.
  document.execCommand('insertText', false, additionTo(box.value, quoteOf(line, file)));
  box.scrollTop = box.scrollHeight;
}

/** Esc in the reply leads back to the line that was quoted, so that the review goes on from there. */
export function returnToQuoted(event: KeyboardEvent): void {
  const origin = origins.get(event.target as Element);
  if (event.key !== 'Escape' || event.isComposing || !origin?.isConnected) return;
  event.preventDefault();
  event.stopPropagation();
  origin.focus();
}
