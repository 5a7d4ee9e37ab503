import { deliveryOf } from '@/lib/engine/delivery';
import type { Delivery } from '@/lib/engine/driver';
import { encodeSegment } from '@/lib/model/address';
import type { AgentRequest, Answer } from '@/lib/model/request';
import { inDirectory, sessionPath } from './api';
import { wireOf } from './cards/ask';
import type { Terminal } from './state/terminal';

/** Our choices have the ids of OpenCode's replies. */
function postFor(
  request: AgentRequest,
  { choiceId, note, replies = [] }: Answer,
): [verb: string, body: object] {
  if (wireOf(request).type === 'permission') {
    return [
      'reply',
      { reply: choiceId, message: (choiceId === 'reject' && note?.trim()) || undefined },
    ];
  }
  if (choiceId === 'reject') return ['reject', {}];
  return [
    'reply',
    { answers: replies.map(({ picked, ownWords }) => (ownWords ? [...picked, ownWords] : picked)) },
  ];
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
  const isGone =
    reply.result === 'replied' && reply.status === 404 && reply.text.includes('NotFoundError');
  return isGone ? { result: 'already-settled' } : deliveryOf(reply);
}
