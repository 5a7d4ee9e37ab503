import { oneLine } from '@/lib/model/text';
import type { Item } from '../events/item';
import { argumentsOf } from './transcript';

const NOUNS: Record<Item['kind'], string> = {
  turn: 'Turn',
  ending: 'Turn',
  model: 'Model call',
  retry: 'Retry',
  phase: 'Phase',
  message: 'Assistant',
  reasoning: 'Reasoning',
  tool: 'Tool call',
  request: 'Request',
  change: 'File change',
  gap: 'Gap',
};
/** Longer arguments are not worth parsing for a title. */
const MAX_PARSED_CHARACTERS = 100_000;

export function titleOf({ kind, label }: Item): string {
  if (!label || kind === 'reasoning' || kind === 'turn') return NOUNS[kind];
  const line = oneLine(label, 200);
  if (kind === 'model' || kind === 'retry') return `${NOUNS[kind]}: ${line}`;
  return kind === 'message' ? line.charAt(0).toUpperCase() + line.slice(1) : line;
}

/** With what a call or a request acts on: mostly a command or a path. */
export function longTitleOf(item: Item): string {
  const { kind, text = '', session } = item;
  const isParsed = (kind === 'tool' || kind === 'request') && text.length < MAX_PARSED_CHARACTERS;
  const values = new Map(isParsed ? argumentsOf(text) : []);
  const keys = [...(session.decoder.targetKeys ?? []), ...values.keys()];
  const target = keys.map((key) => values.get(key)).find(Boolean);
  return target ? `${titleOf(item)}: ${oneLine(target)}` : titleOf(item);
}
