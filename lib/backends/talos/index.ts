import type { Backend } from '@/lib/model/backend';
import { problemOf } from '@/lib/stream/server-error';
import { TalosApi } from './api';
import { decoder } from './decoder';
import { manifest } from './manifest';
import { TalosWatcher } from './watcher';

export const talos: Backend = {
  manifest,
  decoder,
  test: (access) => new TalosApi(access).list().then(() => undefined, problemOf),
  watch: (host) => new TalosWatcher(host),
};
