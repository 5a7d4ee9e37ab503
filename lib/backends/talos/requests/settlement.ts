import type { Settlement } from '@/lib/engine/driver';
import type { AgentRequest, Answer } from '@/lib/model/request';
import { sameJson } from '@/lib/model/same-json';
import { answerBody } from '../answers';
import type { TalosEvent } from '../events/event';
import { requestEventOf } from '../events/requests';

/** How a request that no longer waits ended, by its session's history, and whether `sent` did it. */
export function settlementOf(
  events: TalosEvent[],
  request: AgentRequest,
  sent?: Answer,
): Settlement {
  const { sessionId, id } = request;
  const index = events.findLastIndex((event) => requestEventOf(event)?.id === id);
  const end = events[index];
  const resolution = end && requestEventOf(end)?.resolution;
  // A restart loses approvals and forms without an event.
  if (!end || !resolution) return { sessionId, id, resolution: 'withdrawn', ours: false };
  if (!sent) return { sessionId, id, resolution };

  const [route, { messaggio, ...body }] = answerBody(request, sent);
  if (route === 'redirect') {
    const raisedAt = events.findIndex((event) => requestEventOf(event)?.id === id);
    const isOurs = ({ type, body }: TalosEvent): boolean =>
      type === 'RunRedirectRequested' && body.testo === messaggio;
    return { sessionId, id, resolution, ours: events.slice(raisedAt).some(isOurs) };
  }
  // TALOS does not record who answered. Only the person's own words show that it was us.
  const { approvato, ambito, status, answers, action, decisione, feedback } = body;
  const recorded = { approvato, ambito, status, answers, action, decisione, feedback };
  const differs = Object.entries(recorded).some(
    ([field, value]) => value !== undefined && !sameJson(value, end.body[field]),
  );
  const hasWords = answers !== undefined || feedback !== undefined;
  return {
    sessionId,
    id,
    resolution,
    ours: differs || end.body.motivo ? false : hasWords || undefined,
  };
}
