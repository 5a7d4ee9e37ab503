import type { Backend } from '@/lib/model/backend';
import { problemOf } from '@/lib/stream/server-error';
import { TalosApi } from './api';
import { dialect } from './dialect';
import { profile } from './profile';
import { TalosWatcher } from './watcher';

export const talos: Backend = {
  profile,
  dialect,
  test: (access) => new TalosApi(access).list().then(() => undefined, problemOf),
  watch: (host) => new TalosWatcher(host),
};
