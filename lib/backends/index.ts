import type { Backend } from '@/lib/model/backend';
import { noorden } from './noorden';
import { opencode } from './opencode';
import { talos } from './talos';

/** Every kind of server, by the `kind` that settings store. */
export const backends: ReadonlyMap<string, Backend> = new Map([
  ['talos', talos],
  ['noorden', noorden],
  ['opencode', opencode],
]);
