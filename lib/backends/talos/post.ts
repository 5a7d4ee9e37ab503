import { deliveryOf } from '@/lib/engine/delivery';
import type { Delivery, DriverContext } from '@/lib/engine/driver';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { SIGN_IN, type TalosApi } from './api';

/** Every version serves it, and loading it gives a tab TALOS's origin without starting the app. */
const LANDING_PATH = '/styles.css';

const NOT_SAVED = 'TALOS could not save your answer. Send it again.';

/** By reason or else by code, the errors that TALOS's own message or status would misrepresent. */
const ERRORS = new Map<unknown, Delivery>([
  ['AUTH_REQUIRED', { result: 'refused', message: SIGN_IN }],
  [
    'PLAN_STALE',
    { result: 'refused', message: 'The plan has changed since you read it. Nothing was decided.' },
  ],
  ['PLAN_DECISION_NOT_SAVED', { result: 'refused', message: NOT_SAVED }],
  ['answer-not-saved-question-open', { result: 'refused', message: NOT_SAVED }],
  [
    'answer-not-saved-question-closed',
    {
      result: 'already-settled',
      resolution: 'withdrawn',
      message: 'TALOS could not save your answer, and closed the question.',
    },
  ],
]);

export interface PostResult {
  delivery: Delivery;
  data: JsonRecord;
  reason?: unknown;
}

/** `path` is below the API's root. */
export type Post = (sessionId: string, path: string[], body: object) => Promise<PostResult>;

/** TALOS refuses writes from an extension's origin, so they go from the user's own TALOS tab. */
export function createPost(context: DriverContext, api: TalosApi): Post {
  return async (sessionId, path, body) => {
    const via = { landingPath: LANDING_PATH };
    const reply = await context.post({ sessionId, url: api.url(path), body, via });
    const { data, error } = asRecord(reply.result === 'replied' && reply.json);
    const { code, reason, message, explanation } = asRecord(error);
    // Only for this code is the explanation more specific than the message.
    const text = asString(code === 'SESSION_NOT_READY' ? (explanation ?? message) : message);
    const delivery: Delivery = asString(code)?.endsWith('_NOT_PENDING')
      ? { result: 'already-settled' }
      : (ERRORS.get(reason) ??
        ERRORS.get(code) ??
        deliveryOf(reply, text && `TALOS says: ${text}`));
    return { delivery, data: asRecord(data), reason };
  };
}
