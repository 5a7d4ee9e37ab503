import { deliveryOf } from '@/lib/engine/delivery';
import { encodeSegment } from '@/lib/model/address';
import type { Delivery } from '@/lib/model/delivery';
import type { AgentRequest, Answer } from '@/lib/model/request';
import { sleep } from '@/lib/stream/timing';
import { claim, type SchemaOf } from '../fields';
import { inDirectory, sessionPath } from './api';
import { wireOf } from './cards/ask';
import { REQUEST_CHANGES } from './cards/choices';
import { runCommand, SEND } from './commands';
import type { Sdk } from './published';
import { readRunning } from './state/running';
import type { Terminal } from './state/terminal';

/** How long a denied turn is given to end, and how often it is looked at meanwhile. */
const TURN_END = { withinMs: 5_000, everyMs: 100 };

type PermissionBody = SchemaOf<Sdk.PermissionReplyData['body']>;

/** Our choices have the ids of OpenCode's replies, but for the one that it lacks. */
function postFor(
  request: AgentRequest,
  { choiceId, note, replies = [] }: Answer,
): [verb: string, body: object] {
  const { type, isInteractive } = wireOf(request);
  if (type === 'permission') {
    const reply = choiceId === REQUEST_CHANGES ? 'reject' : choiceId;
    const message = reply === 'reject' && note?.trim() ? note : undefined;
    return [
      'reply',
      { ...({ reply, message } satisfies PermissionBody), interactive: isInteractive },
    ];
  }
  if (choiceId === 'reject') return ['reject', {}];
  return [
    'reply',
    {
      answers: replies.map(({ picked, ownWords }) => (ownWords ? [...picked, ownWords] : picked)),
    } satisfies Sdk.QuestionReplyData['body'],
  ];
}

async function turnEnds({ api, context }: Terminal, request: AgentRequest): Promise<boolean> {
  for (let waitedMs = 0; waitedMs < TURN_END.withinMs; waitedMs += TURN_END.everyMs) {
    if (!(await readRunning(api, wireOf(request))).has(request.sessionId)) return true;
    await sleep(TURN_END.everyMs, context.signal);
  }
  return false;
}

function topLevelOf({ listed }: Terminal, sessionId: string): string {
  const lineage = new Set([sessionId]);
  for (const id of lineage) lineage.add(listed.get(id)?.info.parentId ?? id);
  return [...lineage].at(-1) ?? sessionId;
}

/**
 * A denial that takes other requests with it ends the turn, note or not, and a message sent before
 * that end starts nothing. A sub-agent's turn cannot be resumed, so its note goes to the top.
 */
async function carryOn(
  terminal: Terminal,
  request: AgentRequest,
  text?: string,
): Promise<string | undefined> {
  const hasEnded = await turnEnds(terminal, request);
  const call = { commandId: SEND.id, text };
  const { result } = await runCommand(terminal, topLevelOf(terminal, request.sessionId), call);
  if (result !== 'accepted') throw new Error('The message was not taken.');
  return hasEnded
    ? undefined
    : 'Denied, and your note was sent. The agent is still busy, and may need a message to carry on.';
}

/** A program may answer 200 to a yes that it ignores. The request then stays listed. */
async function isStillListed({ api }: Terminal, request: AgentRequest): Promise<boolean> {
  const { type, apiVersion, directory } = wireOf(request);
  if (type !== 'permission' || apiVersion === 2) return false;
  const listed = await api.list(inDirectory('/permission', directory)).catch(() => []);
  return listed.some((each) => claim<Sdk.PermissionRequest>(each).id === request.id);
}

export async function respond(
  terminal: Terminal,
  request: AgentRequest,
  answer: Answer,
): Promise<Delivery> {
  const { id, sessionId } = request;
  const { type, apiVersion, directory } = wireOf(request);
  const [verb, body] = postFor(request, answer);
  const route = `/${type}/${encodeSegment(id)}/${verb}`;
  const path = apiVersion === 1 ? inDirectory(route, directory) : sessionPath(sessionId, 2) + route;
  const reply = await terminal.post(sessionId, path, body);
  if (reply.result === 'replied' && reply.status === 404 && reply.text.includes('NotFoundError')) {
    return { result: 'already-settled' };
  }
  const delivery = deliveryOf(reply);
  if (delivery.result !== 'accepted') return delivery;
  const { ignoredAnswer } = terminal.program;
  if (ignoredAnswer && (await isStillListed(terminal, request)))
    return { result: 'refused', message: ignoredAnswer };
  if (answer.choiceId !== REQUEST_CHANGES) return delivery;
  const message = await carryOn(terminal, request, answer.note).catch(
    () =>
      'Denied with your note, but the agent may not have been restarted. Send it a message to carry on.',
  );
  return { result: 'accepted', message };
}
