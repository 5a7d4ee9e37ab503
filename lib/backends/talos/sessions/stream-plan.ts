import type { DriverContext, StreamSpec } from '@/lib/engine/driver';
import type { TalosApi } from '../api';
import type { WaitingSession } from '../requests/waiting-session';
import { isRunning } from './row';
import type { SessionList } from './session-list';
import { isStreamed, PRIORITY, sessionStream } from './streams';

/** The list can show a turn as ended while its last events are still on their way. */
const DRAIN_MS = 2_000;
/** Of the four, so that one is always left for a request that has to be read. */
const MAX_WATCHED = 3;

/** A stream changes things in TALOS, so an idle session has one only to be looked at or read. */
export function sessionStreams(
  context: DriverContext,
  api: TalosApi,
  list: SessionList,
  waiting: WaitingSession[],
): StreamSpec[] {
  const priorities = new Map<string, number>();
  for (const { row, isEndingUnread, changedAt, turnEventAt } of list.busy) {
    const drains =
      turnEventAt !== undefined || (isEndingUnread && Date.now() - changedAt < DRAIN_MS);
    if (isRunning(row) || (drains && isStreamed(context, row.sessionId)))
      priorities.set(row.sessionId, PRIORITY.running);
  }
  const behind = waiting.filter(({ isBehind }) => isBehind);
  // Those that lack only a branch and last message go one at a time, or they would push out the rest.
  const forContext = behind.find(
    ({ row, eventKinds }) => eventKinds.length === 0 && isRunning(row),
  );
  for (const session of behind.filter((one) => one.eventKinds.length > 0 || one === forContext))
    priorities.set(session.row.sessionId, PRIORITY.unread);
  const watched = context.watched().filter((id) => list.get(id));
  for (const id of watched.slice(0, MAX_WATCHED)) priorities.set(id, PRIORITY.watched);
  return [...priorities].map(([id, priority]) => sessionStream(api, id, priority));
}
