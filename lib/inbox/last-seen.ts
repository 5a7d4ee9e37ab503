import type { ConnectionRunner } from '@/lib/engine/connection-runner';
import { isPlaceholder } from '@/lib/engine/requests/entry';
import { type HistoryStub, historyStubOf, SETTLED_ELSEWHERE } from '@/lib/engine/requests/outcome';
import type { SettledRequest } from '@/lib/model/inbox';

const MAX_KEPT = 1_000;

/** One line about a request that waited, kept while the browser is closed. */
export interface SeenRequest extends HistoryStub {
  sessionId: string;
  since: number;
  /** It was seen before the browser last started, and has not been looked for yet. */
  isUnchecked?: boolean;
}

export function seenRequests(runner: ConnectionRunner): SeenRequest[] {
  return [...runner.state.visible(), ...runner.state.requests.closed.unrecorded]
    .filter((entry) => !isPlaceholder(entry) && !entry.isDuplicate)
    .slice(0, MAX_KEPT)
    .map((entry) => ({
      ...historyStubOf(entry, runner.views.sourceOf(entry)),
      sessionId: entry.request.sessionId,
      since: entry.since,
    }));
}

/** Once a server is online, finds which of the requests seen before were settled in the meantime. */
export function checkSeen(
  runner: ConnectionRunner,
  seen: SeenRequest[],
): { settled: SettledRequest[]; unchecked: SeenRequest[] } {
  const { requests, status } = runner.state;
  if (seen.length === 0 || status.current.state !== 'online')
    return { settled: [], unchecked: seen };
  const known = new Set([...requests.all(), ...requests.closed.tombstones].map(({ key }) => key));
  const missing = seen.filter(({ key }) => !known.has(key));
  const unchecked = missing.filter(({ sessionId }) =>
    requests.inSession(sessionId).some(isPlaceholder),
  );
  const settledAt = Date.now();
  const settled = missing
    .filter((request) => !unchecked.includes(request))
    .map(
      ({ sessionId, since, isUnchecked, ...row }): SettledRequest => ({
        decision: {
          ...row,
          decision: SETTLED_ELSEWHERE,
          where: 'elsewhere',
          settledAt,
          waitedMs: settledAt - since,
        },
      }),
    );
  return { settled, unchecked };
}
