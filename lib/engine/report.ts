import type { AgentRequest } from '@/lib/model/request';
import type { ReportedRequest } from './driver';

/** Reports a request whose card may fail to build. It then counts without one. */
export function reportRequest(
  identity: Required<Pick<ReportedRequest, 'sessionId' | 'kind' | 'id'>>,
  buildCard: () => AgentRequest,
): ReportedRequest {
  try {
    return { ...identity, card: buildCard() };
  } catch (error) {
    console.warn('A request could not be read.', error);
    return identity;
  }
}

export function reportCard(card: AgentRequest): ReportedRequest {
  return { sessionId: card.sessionId, kind: card.kind, id: card.id, card };
}
