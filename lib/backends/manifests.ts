import type { Manifest } from '@/lib/model/connection';
import { manifest as noorden } from './noorden/manifest';
import { manifest as opencode } from './opencode/manifest';
import { manifest as relay } from './relay/manifest';
import { manifest as talos } from './talos/manifest';

/** The manifests alone, so that the options page loads no driver. */
export const manifests: ReadonlyMap<string, Manifest> = new Map(
  Object.entries({ talos, noorden, opencode, relay }),
);
