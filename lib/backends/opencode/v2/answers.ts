import { deliveryOf } from '@/lib/engine/delivery';
import type { DriverContext, Post, Settlement } from '@/lib/engine/driver';
import type { Delivery } from '@/lib/model/delivery';
import { asString } from '@/lib/model/json';
import type { AgentRequest, Answer, FieldValue } from '@/lib/model/request';
import { sameJson } from '@/lib/model/same-json';
import { claim, fieldsOf, type SchemaOf } from '../fields';
import { type Api, inFolder, sessionPath, unlessMissing } from './api';
import type { Sdk } from './published';
import { readCalls } from './state/calls';
import { GLOBAL, isMcpOwner, type Wire, wireOf } from './wire';

/**
 * OpenCode records a refusal without a note as a shutdown, and resumes that session at its next
 * start. So a plain no carries this note, and is followed by a stop.
 */
const PLAIN_NO =
  'The user declined this in Session Companion. Do not try it another way. End your turn, and wait for their next message.';

type Write = Omit<Post, 'sessionId' | 'via' | 'url'> & { path: string };

export async function send(
  api: Api,
  context: DriverContext,
  sessionId: string,
  { path, ...write }: Write,
): Promise<Delivery> {
  const reply = await context.post({ ...write, sessionId, url: api.url(path), via: api.client });
  if (reply.result !== 'replied') return reply;
  const { _tag: tag, message } = claim<Sdk.PermissionNotFoundError>(reply.json);
  if (/^(Permission|Form)(NotFound|AlreadySettled)Error$/.test(String(tag))) {
    return { result: 'already-settled' };
  }
  return deliveryOf(reply, reply.status === 401 ? api.refusal() : asString(message));
}

function noteOf({ choiceId, note }: Answer): string | undefined {
  if (choiceId === 'revise') return note || PLAIN_NO;
  return choiceId === 'reject' ? PLAIN_NO : undefined;
}

function valuesOf(request: AgentRequest, wire: Wire, answer: Answer): Record<string, FieldValue> {
  if (request.kind !== 'question') {
    return {
      ...answer.values,
      ...Object.fromEntries((wire.visits ?? []).map((key) => [key, true])),
    };
  }
  const entries = request.questions.flatMap(({ id, multiple }, index) => {
    const { picked = [], ownWords = '' } = answer.replies?.[index] ?? {};
    const parts = ownWords ? [...picked, ownWords] : picked;
    // A single choice is one string. A question that is left out reads "Unanswered".
    return parts.length > 0 ? [[id, multiple ? parts : parts.join(', ')] as const] : [];
  });
  return Object.fromEntries(entries);
}

/** An MCP form is not found without its folder. */
function formPath({ sessionId, id }: AgentRequest, wire: Wire, ...rest: string[]): string {
  const owner = isMcpOwner(sessionId) ? GLOBAL : sessionId;
  return inFolder(sessionPath(owner, 'form', id, ...rest), wire.directory);
}

function writeFor(request: AgentRequest, wire: Wire, answer: Answer): Write {
  const message = noteOf(answer);
  if (wire.rule) {
    const path = sessionPath(request.sessionId, 'permission', request.id, 'reply');
    return {
      path,
      body: {
        decision: message ? 'reject' : answer.choiceId,
        message,
      } satisfies SchemaOf<Sdk.PermissionReplyInput>,
    };
  }
  if (!message) {
    return {
      path: formPath(request, wire, 'reply'),
      body: {
        answer: valuesOf(request, wire, answer),
      } satisfies SchemaOf<Sdk.SessionFormReplyInput>,
    };
  }
  return {
    path: `${formPath(request, wire)}&message=${encodeURIComponent(message)}`,
    method: 'DELETE',
  };
}

/** Whether a stop would cut off nothing else: no call that was allowed, and no queued message. */
async function isOnlyWork(
  api: Api,
  context: DriverContext,
  request: AgentRequest,
  wire: Wire,
): Promise<boolean> {
  const { sessionId } = request;
  if (!wire.source) return false;
  const refused = wire.rule
    ? context.requests(sessionId).filter(({ kind }) => kind === 'approval')
    : [request];
  const callIds = new Set<unknown>(refused.map((each) => wireOf(each)?.source?.callId));
  const [calls, queue] = await Promise.all([
    readCalls(api, sessionId, wire.source),
    api.list(sessionPath(sessionId, 'inbox')),
  ]);
  const isOver = (status: unknown): boolean => status === 'completed' || status === 'error';
  return queue.length === 0 && calls.every(({ id, status }) => callIds.has(id) || isOver(status));
}

export async function respond(
  api: Api,
  context: DriverContext,
  request: AgentRequest,
  answer: Answer,
): Promise<Delivery> {
  const { sessionId } = request;
  const wire = wireOf(request);
  if (!wire) return { result: 'not-sent', message: 'Answer this request in OpenCode.' };
  // Read first, so that the stop follows the refusal before the model can reply to it.
  const stops =
    answer.choiceId === 'reject' &&
    (await isOnlyWork(api, context, request, wire).catch(() => false));
  const delivery = await send(api, context, sessionId, writeFor(request, wire, answer));
  if (!stops || delivery.result !== 'accepted') return delivery;
  const stop = await send(api, context, sessionId, {
    path: sessionPath(sessionId, 'interrupt'),
    body: {},
  });
  if (stop.result === 'accepted') return delivery;
  return {
    ...delivery,
    message: 'The agent was told to end its turn, but may not have been stopped.',
  };
}

type Outcome = Pick<Settlement, 'resolution' | 'ours'>;

async function formOutcome(
  api: Api,
  request: AgentRequest,
  wire: Wire,
  sent: Answer,
): Promise<Outcome> {
  const form = await api.record<Sdk.FormDetail>(formPath(request, wire)).catch(unlessMissing);
  const { status, answer, message } = fieldsOf(form?.state);
  const note = noteOf(sent);
  if (status === 'answered') {
    return {
      resolution: 'answered',
      ours: !note && sameJson(answer, valuesOf(request, wire, sent)),
    };
  }
  // A restart forgets every form, answered or not.
  if (status !== 'cancelled') return {};
  if (!note || message !== note) return { resolution: 'cancelled', ours: false };
  return { resolution: request.kind === 'question' ? 'skipped' : 'declined', ours: true };
}

/** OpenCode keeps no record of a permission, only of the call that asked for it. */
async function permissionOutcome(
  api: Api,
  request: AgentRequest,
  { source, rule }: Wire,
  sent: Answer,
): Promise<Outcome> {
  const calls = source ? await readCalls(api, request.sessionId, source) : [];
  const call = calls.find(({ id }) => id === source?.callId);
  // A script goes on after one of its calls is denied.
  if (!call || call.name === 'execute') return {};
  if (call.status === 'completed') return { resolution: 'allowed' };
  if (call.error.type !== 'permission.rejected') return {};
  if (call.error.message === noteOf(sent)) {
    return { resolution: sent.choiceId === 'revise' ? 'changes-requested' : 'denied', ours: true };
  }
  // The tool's own request follows this one, and may be the one that was denied.
  return rule?.action === 'external_directory' ? {} : { resolution: 'denied', ours: false };
}

/** How a request that no longer waits was settled, as far as OpenCode's records show. */
export async function readOutcome(api: Api, request: AgentRequest, sent: Answer): Promise<Outcome> {
  const wire = wireOf(request);
  return wire ? (wire.rule ? permissionOutcome : formOutcome)(api, request, wire, sent) : {};
}
