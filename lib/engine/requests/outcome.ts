import { gist } from '@/lib/cards/summary';
import type { Decision, RequestSource } from '@/lib/model/inbox';
import type { Answer, SendResult } from '@/lib/model/request';
import { RESOLUTION_TEXT, type Resolution } from '@/lib/model/resolution';
import { oneLine } from '@/lib/model/text';
import type { Entry } from './entry';
import { type Attempt, closedAt, type RequestState } from './request-state';

export const SETTLED_ELSEWHERE = 'Settled elsewhere';

/** The attempt that is known to have settled a closed request. */
function confirmedAttempt(state: RequestState): Attempt | undefined {
  if (state.phase === 'accepted') return state.attempt;
  return state.phase === 'closed' && state.ours ? state.unconfirmed : undefined;
}

/** How the server says that a request ended. */
export function reportedResolution(state: RequestState): Resolution | undefined {
  return state.phase === 'closed' ? state.resolution : undefined;
}

/** Whether an unconfirmed answer could be what settled a closed request. */
function mayBeOurs(state: RequestState): boolean {
  if (state.phase !== 'closed') return false;
  const { unconfirmed, ours, resolution } = state;
  if (!unconfirmed || ours === false) return false;
  // On the wire, a request for changes to an approval is a denial with a note.
  if (resolution === 'denied' || resolution === 'denied-or-stopped')
    return unconfirmed.resolution === 'denied' || unconfirmed.resolution === 'changes-requested';
  // A server may report a skip, a refusal and a stop alike.
  if (resolution === 'cancelled')
    return ['skipped', 'declined', 'cancelled'].includes(unconfirmed.resolution);
  return [undefined, 'unknown', unconfirmed.resolution].includes(resolution);
}

/** Our answer, if the server took it or did just what it asked. Nothing typed is then owed back. */
export function takenAnswer({ state, request }: Entry): Answer | undefined {
  const confirmed = confirmedAttempt(state);
  if (confirmed || state.phase !== 'closed') return confirmed?.answer;
  const { answer, label, resolution } = state.unconfirmed ?? {};
  const isPlain =
    !label && !answer?.note && (request.kind === 'approval' || resolution !== 'answered');
  return isPlain && mayBeOurs(state) && state.resolution === resolution ? answer : undefined;
}

/** What to tell someone who answered a request that is now closed. */
export function resultOf(entry: Entry): SendResult {
  if (takenAnswer(entry)) return { status: 'done' };
  const resolution = reportedResolution(entry.state);
  const how = resolution ? ` The server says: ${RESOLUTION_TEXT[resolution]}.` : '';
  return mayBeOurs(entry.state)
    ? { status: 'unknown', message: `It no longer waits, but your answer was not confirmed.${how}` }
    : { status: 'gone', message: `Already answered, or no longer waiting.${how}` };
}

/** The part of a History row that is known while the request waits. */
export type HistoryStub = Pick<Decision, 'key' | 'server' | 'session' | 'kind' | 'asked'>;

export function historyStubOf({ key, request }: Entry, source: RequestSource): HistoryStub {
  return {
    key,
    server: source.server,
    session: oneLine(source.ancestry.join(' › '), 200),
    kind: request.kind,
    asked: oneLine(gist(request), 500),
  };
}

/** Says what the server did, which is not always what was pressed. */
export function decisionOf(entry: Entry, source: RequestSource): Decision {
  const { since, state } = entry;
  const [settledAt = Date.now(), resolution] = [closedAt(state), reportedResolution(state)];
  const row = { ...historyStubOf(entry, source), settledAt, waitedMs: settledAt - since };
  const confirmed = confirmedAttempt(state);
  if (confirmed) {
    const text = RESOLUTION_TEXT[confirmed.resolution];
    return {
      ...row,
      decision:
        confirmed.label && confirmed.resolution !== 'changes-requested'
          ? `${text} (${confirmed.label})`
          : text,
      where: 'here',
    };
  }
  const known = resolution && RESOLUTION_TEXT[resolution];
  return mayBeOurs(state)
    ? { ...row, decision: known ?? RESOLUTION_TEXT.unknown, where: 'here', unconfirmed: true }
    : { ...row, decision: known ?? SETTLED_ELSEWHERE, where: 'elsewhere' };
}
