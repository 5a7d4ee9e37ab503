import type { Backend } from '@/lib/engine/driver';
import type { RelayEvent } from '@/lib/protocol/relay';
import { RelayApi } from './api';
import { decoder } from './decoder';
import { connect } from './driver';
import { manifest } from './manifest';
import { pair } from './pairing';

export const relay: Backend<RelayEvent> = {
  manifest,
  decoder,
  async test(access) {
    await new RelayApi(access).state();
  },
  pair,
  connect,
};
