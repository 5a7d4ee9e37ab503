import { changesSecrets } from '@/lib/cards/secret-lines';
import { abridgedCard } from './cards';
import type { Tombstone } from './closed-requests';
import { advance, type Entry } from './entry';
import type { PendingRequests } from './pending-requests';
import { attemptsOf, closedAt } from './request-state';

/** One large request must not take the room of many small ones. */
const MAX_REQUEST_SIZE = 32_000;
const MAX_TOMBSTONES = 100;
const RESTARTED =
  'The extension restarted while sending. If this card stays, send your answer again.';

export interface SavedRequests {
  entries: Entry[];
  tombstones: Tombstone[];
}

/** Past `budget` characters, requests lose their detail, as do those that show secrets. All still count. */
export function saveRequests(requests: PendingRequests, budget: number): SavedRequests {
  let left = budget;
  const entries = [...requests.all(), ...requests.closed.unrecorded].map((entry): Entry => {
    const { request, size, source } = entry;
    const fits = size <= Math.min(left, MAX_REQUEST_SIZE) && !request.details.some(changesSecrets);
    if (fits) left -= size;
    return {
      ...entry,
      request: fits ? request : abridgedCard(request),
      source: source && {
        ...source,
        lastMessage: undefined,
        prompt: undefined,
        recentCalls: undefined,
      },
    };
  });
  return { entries, tombstones: requests.closed.tombstones.slice(-MAX_TOMBSTONES) };
}

/** All of it is older than anything that the new worker reads, so its logical time is 0. */
export function restoreRequests(requests: PendingRequests, saved: SavedRequests): void {
  for (const tombstone of saved.tombstones) requests.closed.remember({ ...tombstone, closedAt: 0 });
  for (const entry of saved.entries) {
    entry.knownAt = 0;
    const { unconfirmed, failure = RESTARTED } = attemptsOf(entry.state);
    if (unconfirmed) advance(entry, { type: 'fail', failure });
    if (closedAt(entry.state) === undefined) requests.add(entry);
    else requests.closed.unrecorded.add(entry);
  }
}
