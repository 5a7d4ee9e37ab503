import type { Backend } from '@/lib/engine/driver';
import { testConnection } from './connection-test';
import { decoder } from './decoder';
import { NoordenDriver } from './driver';
import type { NoordenEvent } from './events/event';
import { manifest } from './manifest';

export const noorden: Backend<NoordenEvent> = {
  manifest,
  decoder,
  test: testConnection,
  connect: (context) => new NoordenDriver(context),
};
