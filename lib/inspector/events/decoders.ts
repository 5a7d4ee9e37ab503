import type { Decoder } from '@/lib/model/decoder';
import type { LoggedEvent } from '@/lib/model/logged-event';
import { agUi } from '../ag-ui/decoder';
import { describeEvent } from './describe';
import type { Dialect } from './session';

/** The backends' decoders, by kind. */
export type Decoders = ReadonlyMap<string, Decoder>;

const STANDARD = 'ag-ui';

/** A kind that no backend knows is read as standard AG-UI, which at least shows its types. */
export function decoderOf(kind: string, decoders: Decoders): Dialect {
  return decoders.get(kind) ?? agUi;
}

/** The kind whose decoder makes the most of a capture. Standard AG-UI wins a tie. */
export function guessKind(sample: LoggedEvent[], decoders: Decoders): string {
  let best = { kind: STANDARD, score: 0 };
  for (const kind of [STANDARD, ...decoders.keys()]) {
    let score = 0;
    for (const event of sample) {
      const { flaw, seq } = describeEvent(event, decoderOf(kind, decoders));
      if (!flaw) score += seq === undefined ? 1 : 2;
    }
    if (score > best.score) best = { kind, score };
  }
  return best.kind;
}
