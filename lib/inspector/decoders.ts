import type { Decoder } from '@/lib/model/decoder';
import type { LoggedEvent } from '@/lib/model/logged-event';
import { agUi } from './ag-ui';
import { describeEvent } from './describe';

/** The backends' decoders, by kind. */
export type Decoders = ReadonlyMap<string, Decoder>;

const STANDARD = 'ag-ui';
const SAMPLE_EVENTS = 1_000;

/** A kind that no backend knows is read as standard AG-UI, which at least shows its types. */
export function decoderOf(kind: string, decoders: Decoders): Decoder {
  return decoders.get(kind) ?? agUi;
}

/** The kind whose decoder makes the most of a capture. Standard AG-UI wins a tie. */
export function guessKind(events: LoggedEvent[], decoders: Decoders): string {
  const stride = Math.ceil(events.length / SAMPLE_EVENTS);
  const sample = events.filter((_, index) => index % stride === 0);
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
