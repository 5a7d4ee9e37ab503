import type { Decoder } from '@/lib/model/decoder';
import { decoder as noorden } from './noorden/decoder';
import { decoder as opencode } from './opencode/decoder';
import { decoder as relay } from './relay/decoder';
import { decoder as talos } from './talos/decoder';

/** The decoders alone, so that the inspector loads no driver. */
export const decoders: ReadonlyMap<string, Decoder> = new Map(
  Object.entries({ talos, noorden, opencode, relay }),
);
