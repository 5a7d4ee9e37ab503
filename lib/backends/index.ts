import type { Backend } from '@/lib/engine/driver';
import { noorden } from './noorden';
import { opencode } from './opencode';
import { relay } from './relay';
import { talos } from './talos';

/** Every kind of server, by the `kind` that settings store. */
export const backends: ReadonlyMap<string, Backend> = new Map(
  Object.entries({ talos, noorden, opencode, relay }),
);
