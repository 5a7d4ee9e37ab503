import type { Backend } from '@/lib/engine/driver';
import { pair, RelayApi } from './api';
import { decoder } from './decoder';
import { connect } from './driver';
import { manifest } from './manifest';
import type { RelayEvent } from './protocol';

export const relay: Backend<RelayEvent> = {
  manifest,
  decoder,
  async test(access) {
    await new RelayApi(access).state();
  },
  pair,
  connect,
};
