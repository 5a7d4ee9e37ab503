import type { Host } from '@/lib/model/backend';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';
import { logPost } from '../logged-post';
import { SIGN_IN, type TalosApi } from './api';

/** Loading it gives a tab TALOS's origin without starting the TALOS app. */
const LANDING_PATH = '/styles.css';

export type PostResult =
  | { ok: true; data: JsonRecord }
  /** `uncertain`: no reply came, so it may or may not have arrived. */
  | { ok: false; message: string; code?: string; reason?: string; uncertain?: boolean };

export type Post = (sessionId: string, route: string, body: object) => Promise<PostResult>;

/** TALOS refuses writes from an extension's origin, so they go from the user's own TALOS tab. */
export function poster(host: Host, api: TalosApi): Post {
  return async (sessionId, route, payload) => {
    if (host.connection.options.watchOnly)
      return { ok: false, message: 'This connection is set to watch only.' };
    const url = api.url('sessions', sessionId, ...route.split('/'));
    const body = JSON.stringify(payload);
    const logReply = logPost(host, sessionId, url, body);
    const reply = await host.postFromTab({ url, body }, LANDING_PATH);
    if (reply.delivery !== 'replied') {
      logReply('failed', reply.reason);
      return { ok: false, message: reply.reason, uncertain: reply.delivery === 'unknown' };
    }

    logReply(reply.status, reply.body);
    const { ok, data, error } = asRecord(parseJson(reply.body));
    if (ok === true) return { ok, data: asRecord(data) };
    const { code, reason, message, explanation } = asRecord(error);
    if (code === 'AUTH_REQUIRED') return { ok: false, message: SIGN_IN };
    // Only for this code is the explanation more specific than the message.
    const words = asString(code === 'SESSION_NOT_READY' ? (explanation ?? message) : message);
    return {
      ok: false,
      code: asString(code),
      reason: asString(reason),
      message: words
        ? `TALOS refused it (${reply.status}): ${words}`
        : `TALOS replied with status ${reply.status}.`,
    };
  };
}
