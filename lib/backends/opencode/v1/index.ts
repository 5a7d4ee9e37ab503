import type { Access, Backend } from '@/lib/model/backend';
import type { Problem } from '@/lib/model/connection';
import { asRecord } from '@/lib/model/json';
import { problemOf, ServerError } from '@/lib/stream/server-error';
import { Api, hasStatus, notOpenCode } from './api';
import { decoder } from './decoder';
import { manifest } from './manifest';
import { watch } from './watcher';

async function test(access: Access): Promise<Problem | undefined> {
  const api = new Api(access);
  try {
    const health = asRecord(await api.get('/global/health'));
    if (health.healthy !== true) throw notOpenCode();
    await api.list('/experimental/session?limit=1').catch((error) => {
      throw hasStatus(error, 200, 404) ? tooOld(health.version) : error;
    });
    return undefined;
  } catch (error) {
    const problem = problemOf(hasStatus(error, 200, 404) ? notOpenCode() : api.explain(error));
    if (problem.cause !== 'unreachable') return problem;
    return {
      ...problem,
      message: `${problem.message} OpenCode listens only when started with --port.`,
    };
  }
}

function tooOld(version: unknown): ServerError {
  const message = `OpenCode ${String(version)} cannot list the sessions of all projects. Update it.`;
  return new ServerError('wrong-server', message);
}

export const opencode: Backend = { manifest, decoder, test, watch };
