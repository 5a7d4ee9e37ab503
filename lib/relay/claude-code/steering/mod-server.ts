import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import * as v from 'valibot';
import { listenLocally } from '../../platform/local-socket';
import type { ClaudeSession } from '../session';
import { HAS_MOD, MOD_SOCKET } from './mod-file';

const MessageSchema = v.object({
  sessionId: v.string(),
  id: v.optional(v.string(), ''),
  refusal: v.optional(v.string()),
  cost: v.optional(v.number()),
});

type FindSessions = (sessionId: string) => ClaudeSession[];

async function handle(
  request: IncomingMessage,
  response: ServerResponse,
  find: FindSessions,
): Promise<void> {
  const { sessionId, id, refusal, cost } = v.parse(MessageSchema, await json(request));
  const [session, twin] = find(sessionId);
  // A mod does not say which process it runs in, so of two terminals with one conversation
  // neither is steered.
  if (!session || twin) throw new Error('No single session has this id.');
  if (request.url === '/next') {
    const hangUp = new AbortController();
    response.once('close', () => hangUp.abort());
    session.steering.link.onPoll((text) => response.end(text), hangUp.signal);
    return;
  }
  if (request.url === '/done') session.steering.link.onDone(id, refusal);
  if (request.url === '/cost' && cost !== undefined) session.onCost(cost);
  response.end();
}

/** Serves the mods. Whatever connects can take a session's commands, and give none. */
export async function serveMods(find: FindSessions): Promise<void> {
  if (!HAS_MOD) return;
  const server = createServer((request, response) => {
    handle(request, response, find).catch(() => response.writeHead(404).end());
  });
  (await listenLocally(MOD_SOCKET, (socket) => server.emit('connection', socket))).unref();
}
