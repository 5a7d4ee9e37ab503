import type { Backend } from '@/lib/engine/driver';
import { TalosApi } from './api';
import { decoder } from './decoder';
import { TalosDriver } from './driver';
import type { TalosEvent } from './events/event';
import { manifest } from './manifest';

export const talos: Backend<TalosEvent> = {
  manifest,
  decoder,
  test: async (access) => void (await new TalosApi(access).list()),
  connect: (context) => new TalosDriver(context),
};
