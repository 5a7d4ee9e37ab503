import type { WaitingRequest } from '@/lib/model/inbox';
import type { Session, SessionState } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import type { Item } from '../events/item';
import type { ItemAssembler } from '../events/item-assembler';
import { longTitleOf } from './item-title';

/** What one session is doing, leaving its sub-agents aside. */
export interface Status {
  /** `unknown` follows a gap, or a log that holds no turn. */
  state: SessionState | 'unknown';
  /** What it waits for, or why it failed or retries. */
  reason?: string;
  /** As `in shell: npm test`. */
  activity?: string;
  /** For a wait its start, and otherwise the last sign of life. Known of a live session only. */
  since?: number;
  isLive: boolean;
  /** The event that shows it. */
  index?: number;
}

/** As of a session's last event. */
export function loggedStatus(assembler: ItemAssembler | undefined): Status {
  const of = (state: Status['state'], item?: Item, more?: Partial<Status>): Status => ({
    state,
    isLive: false,
    index: item && (item.end ?? item.first),
    ...more,
  });
  if (!assembler) return of('unknown');
  const open = [...assembler.open];
  const find = (kind: Item['kind']): Item | undefined => open.find((item) => item.kind === kind);
  const [request, retry, turn] = [find('request'), find('retry'), assembler.latest('turn')];
  if (request) return of('waiting', request, { reason: longTitleOf(request) });
  if (turn?.failed) return of('failed', turn, { reason: turn.output });
  if (retry) return of('retrying', retry, { reason: retry.label });
  if (turn?.end !== undefined) return of(turn.ending ?? 'finished', turn);
  const busy = find('tool') ?? find('phase');
  if (busy) return of('running', busy, { activity: `in ${longTitleOf(busy)}` });
  return of(turn ? 'running' : 'unknown');
}

function subjectOf({ request }: WaitingRequest): string {
  const [detail] = request.details;
  const [question] = request.kind === 'question' ? request.questions : [];
  const subject = question?.text ?? (detail && ('path' in detail ? detail.path : detail.text));
  return subject ? `${request.title}: ${oneLine(subject)}` : request.title;
}

/** By the server's word, with the log to say what that leaves out. */
export function liveStatus(
  session: Session | undefined,
  [request]: WaitingRequest[],
  logged: Status,
): Status {
  const live = (state: Status['state'], more: Partial<Status>): Status => ({
    ...(logged.state === state && logged),
    ...Object.fromEntries(Object.entries(more).filter(([, value]) => value !== undefined)),
    state,
    isLive: true,
  });
  if (request) return live('waiting', { reason: subjectOf(request), since: request.since });
  if (!session) return logged;
  const { state, error, activity, heardAt } = session;
  // Some servers say only that a session is at rest, and not how its turn ended.
  if (state === 'idle' && ['finished', 'failed', 'stopped'].includes(logged.state))
    return live(logged.state, {});
  // Without a request of its own, it waits because its sub-agents do.
  return live(state === 'waiting' ? 'running' : state, { reason: error, activity, since: heardAt });
}
