import type { Item } from '@/lib/inspector/thread';
import { argumentsOf } from '@/lib/inspector/transcript';
import { oneLine } from '@/lib/model/text';

const NOUNS: Record<Item['kind'], string> = {
  retry: 'Retry',
  turn: 'Turn',
  model: 'Model call',
  phase: 'Phase',
  message: 'Assistant',
  reasoning: 'Reasoning',
  tool: 'Tool call',
  request: 'Request',
  change: 'File change',
};
/** Longer arguments are not worth parsing for a hint. */
const HINT_CHARACTERS = 10_000;

export function titleOf({ kind, label }: Item): string {
  if (!label || kind === 'reasoning') return NOUNS[kind];
  if (kind === 'model') return `Model: ${oneLine(label)}`;
  const line = oneLine(label, 200);
  return kind === 'message' ? line.charAt(0).toUpperCase() + line.slice(1) : line;
}

/** With a call's first argument, which is mostly its command or path. */
export function longTitleOf(item: Item): string {
  const { kind, text = '' } = item;
  const hinted = (kind === 'tool' || kind === 'request') && text.length < HINT_CHARACTERS;
  const hint = hinted ? argumentsOf(text)[0]?.[1] : undefined;
  return hint ? `${titleOf(item)}: ${oneLine(hint)}` : titleOf(item);
}
