import { gist } from '@/lib/cards/summary';
import { requestFingerprint } from '@/lib/model/fingerprint';
import type { AgentRequest } from '@/lib/model/request';
import { oneLine } from '@/lib/model/text';
import type { Card } from './entry';

type Identity = Pick<AgentRequest, 'sessionId' | 'id' | 'kind'>;

const TITLES: Record<AgentRequest['kind'], string> = {
  approval: 'An approval is waiting',
  question: 'A question is waiting',
  form: 'A form is waiting',
  plan: 'A plan is waiting',
  'tool-result': 'A tool call is waiting',
};
const NO_CONTENT = { questions: [], message: '', fields: [], markdown: '', revision: 0 };
const MAX_SAVED_WIRE = 2_000;

/** Throws for a request that cannot be serialised, and so could be neither saved nor shown. */
export function measure(request: AgentRequest): Card {
  const size = JSON.stringify(request).length;
  return { request, size, fingerprint: requestFingerprint(request), isComplete: !request.partial };
}

function emptyCard({ sessionId, id, kind }: Identity, unanswerable: string): AgentRequest {
  const empty = { details: [], warnings: [], choices: [], partial: true };
  return { ...NO_CONTENT, ...empty, sessionId, id, kind, title: TITLES[kind], unanswerable };
}

export function placeholderCard(identity: Identity, failure?: string): AgentRequest {
  return emptyCard(
    identity,
    failure
      ? `It could not be read. ${failure} Answer it in the agent’s own window.`
      : 'It is being read from the server. If this stays, answer it in the agent’s own window.',
  );
}

export function unreadableCard(identity: Identity): AgentRequest {
  return emptyCard(identity, 'This request cannot be read. Answer it in the agent’s own window.');
}

/** Takes the place of a request that is not saved whole, until it is read again. */
export function abridgedCard(request: AgentRequest): AgentRequest {
  const { title, nonBlocking, silent, wire } = request;
  return {
    ...emptyCard(request, 'This request has to be read from the server again.'),
    title: oneLine(title),
    nonBlocking,
    silent,
    details: [{ type: 'prose', label: 'In short', text: oneLine(gist(request), 200) }],
    wire: (JSON.stringify(wire)?.length ?? 0) <= MAX_SAVED_WIRE ? wire : undefined,
  };
}
