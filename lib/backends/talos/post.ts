import { deliveryOf } from '@/lib/engine/delivery';
import type { DriverContext } from '@/lib/engine/driver';
import type { Delivery } from '@/lib/model/delivery';
import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { SIGN_IN, type TalosApi } from './api';

/** Every version serves it, and loading it gives a tab TALOS's origin without starting the app. */
const LANDING_PATH = '/styles.css';

const refused = (message: string): Delivery => ({ result: 'refused', message });
const NOT_SAVED = refused('TALOS could not save your answer. Send it again.');
const OUTDATED = refused('The workflow has changed since you read it.');
const UNAVAILABLE = refused('Workflows are not available in TALOS at the moment.');

/** By reason or else by code, the errors that TALOS's own message or status would misrepresent. */
const ERRORS = new Map<unknown, Delivery>([
  ['AUTH_REQUIRED', refused(SIGN_IN)],
  ['PLAN_STALE', refused('The plan has changed since you read it. Nothing was decided.')],
  ['SESSION_LEASED', refused('Another TALOS process holds this session. Answer in that one.')],
  [
    'permission-request-no-folder',
    refused('This version of TALOS does not take that choice. Pick another.'),
  ],
  [
    'DELEGATION_STATE_CONFLICT',
    refused('The sub-agent’s state has changed, so that no longer applies.'),
  ],
  ['WORKFLOW_DEFINITION_HASH_MISMATCH', OUTDATED],
  ['WORKFLOW_VERSION_SUPERSEDED', OUTDATED],
  [
    'WORKFLOW_START_UNSUPPORTED',
    refused('TALOS cannot run steps that write, or steps of this kind.'),
  ],
  ['WORKFLOW_PROPOSAL_NOT_FOUND', { result: 'already-settled', resolution: 'withdrawn' }],
  ['WORKFLOW_STORE_UNAVAILABLE', UNAVAILABLE],
  ['WORKFLOW_RUNTIME_NOT_READY', UNAVAILABLE],
  ['PLAN_DECISION_NOT_SAVED', NOT_SAVED],
  ['answer-not-saved-question-open', NOT_SAVED],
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
