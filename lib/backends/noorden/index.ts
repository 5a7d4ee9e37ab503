import type { Backend, Host, Watcher } from '@/lib/model/backend';
import type { Problem } from '@/lib/model/connection';
import type { SendResult } from '@/lib/model/request';
import { problemOf } from '@/lib/stream/server-error';
import { readConfig } from './config';
import { testConnection } from './connection-test';
import { decoder } from './decoder';
import { manifest } from './manifest';
import { NoordenWatcher } from './watcher';

/** For options that cannot be used. It contacts nothing, and keeps what was known. */
function blindWatcher(host: Host, problem: Problem): Watcher {
  const refuse = async (): Promise<SendResult> => ({ status: 'failed', message: problem.message });
  const report = (): void => host.changed('requests');
  queueMicrotask(report);
  return {
    status: () => ({ state: 'offline', problem }),
    requests: () => host.known,
    sessions: () => [],
    memory: () => host.memory,
    answer: refuse,
    command: refuse,
    inspect: report,
    refresh: report,
  };
}

function watch(host: Host): Watcher {
  try {
    return new NoordenWatcher(host, readConfig(host));
  } catch (error) {
    return blindWatcher(host, problemOf(error));
  }
}

export const noorden: Backend = { manifest, decoder, test: testConnection, watch };
