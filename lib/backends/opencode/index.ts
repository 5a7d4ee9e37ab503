import type { Access, Backend } from '@/lib/engine/driver';
import { decoder } from './decoder';
import { connect, VERSIONS } from './driver';
import { manifest } from './manifest';
import { pair } from './v2/pairing';
import { askVersion, guessVersion } from './version';

async function test(access: Access): Promise<void> {
  await VERSIONS[(await askVersion(access)) ?? guessVersion(access)].test(access);
}

export const opencode: Backend = { manifest, decoder, test, pair, connect };
