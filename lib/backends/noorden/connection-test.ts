import type { Access } from '@/lib/engine/driver';
import { open, REPLY_TIMEOUT_MS } from '@/lib/stream/http';
import { httpError, networkError } from '@/lib/stream/server-error';
import { idleTimer } from '@/lib/stream/timing';
import { Api, onRoute } from './api';
import { readConfig } from './config';
import { followed } from './session-filter';

async function tryStream(api: Api, url: string): Promise<void> {
  const { signal, release } = idleTimer(REPLY_TIMEOUT_MS);
  try {
    const reply = await open(api.client, url, { signal, headers: { accept: 'text/event-stream' } });
    const streams = reply.ok && reply.headers.get('content-type')?.startsWith('text/event-stream');
    if (!streams && reply.status !== 204) throw httpError(reply);
  } catch (error) {
    throw onRoute('stream', url, networkError(signal.reason ?? error, url));
  } finally {
    release();
  }
}

/** Tries each route that only reads. The post route cannot be tried without disturbing a session. */
export async function testConnection(access: Access): Promise<void> {
  const api = new Api(access, readConfig(access));
  const sessions = followed((await api.list()) ?? [], api.config);
  const sample = sessions.find(({ status }) => status !== 'terminated');
  if (!sample) return;
  const { events } = await api.history(sample.id, 0);
  await tryStream(api, api.url('stream', sample.id, events.at(-1)?.seq));
}
