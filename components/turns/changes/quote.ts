import { spellOutHidden } from '@/lib/model/hidden-characters';
import { oneLine } from '@/lib/model/text';
import type { ChangedFile } from '../../content/diff/files';
import type { Line } from '../../content/diff/lines';

const MAX_CODE = 200;
const MAX_PATH = 1_000;

/**
 * A line as a reply names it: `> src/cart.ts:12: return total;`. The agent takes a reply for the
 * person's own words, so a quote is one line and holds nothing that they could not see.
 */
export function quoteOf({ kind, text, before, after }: Line, file: ChangedFile): string {
  const path = oneLine(file.movedTo ?? file.path, MAX_PATH);
  const number = after ?? before;
  const place = `${path}${number ? `:${number}` : ''}${kind === 'removed' ? ' (removed)' : ''}`;
  const code = oneLine(text.trim(), MAX_CODE);
  return spellOutHidden(code ? `> ${place}: ${code}` : `> ${place}`);
}

/** What to type at the end of a reply, so that a quote begins a paragraph with a line below it. */
export function additionTo(reply: string, quote: string): string {
  const gap = reply === '' || reply.endsWith('\n\n') ? '' : reply.endsWith('\n') ? '\n' : '\n\n';
  return `${gap}${quote}\n`;
}
