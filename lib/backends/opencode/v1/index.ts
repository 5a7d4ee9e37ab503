import type { Access, Backend } from '@/lib/engine/driver';
import { ServerError } from '@/lib/stream/server-error';
import { claim } from '../fields';
import { notOpenCode } from '../http';
import { manifest } from '../manifest';
import { Api, absentOn } from './api';
import { decoder } from './decoder';
import { connect } from './driver';
import type { Envelope } from './events/envelope';
import { terminalUrls } from './ports/port-list';
import { testPorts } from './ports/test-ports';
import type { Sdk } from './published';

function explainClosedPort(error: unknown): never {
  if (!(error instanceof ServerError) || error.cause !== 'unreachable') throw error;
  throw new ServerError(
    error.cause,
    `${error.message} OpenCode 1 listens only when started with --port.`,
  );
}

async function testAddress(api: Api): Promise<void> {
  const health = await api.get('/global/health').catch(absentOn(200, 404)).catch(explainClosedPort);
  const { healthy, version } = claim<Sdk.GlobalHealthResponse>(health);
  if (healthy !== true) throw notOpenCode();
  if (!(await api.list('/experimental/session?limit=1').catch(absentOn(200, 404)))) {
    const message = `OpenCode ${String(version)} cannot list the sessions of all projects. Update it.`;
    throw new ServerError('wrong-server', message);
  }
}

function test(access: Access): Promise<void> {
  const urls = terminalUrls(access.connection);
  if (urls.length === 0) return testAddress(new Api(access, access.connection.url));
  return testPorts(
    urls.map((url) => new Api(access, url)),
    testAddress,
  );
}

export const v1: Backend<Envelope> = { manifest, decoder, test, connect };
