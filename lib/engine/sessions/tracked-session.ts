import type { Step } from '@/lib/model/decoder';
import { isActive, type Session, type SessionInfo, type SessionState } from '@/lib/model/session';
import { oneLine, tail } from '@/lib/model/text';
import {
  activityOf,
  applyStep,
  MAX_MESSAGE,
  type Progress,
  recentCalls,
  startTurn,
} from './progress';

export type SessionSummary = Omit<Session, 'commands'>;

/** All that is known of one session. Plain JSON. */
export interface TrackedSession {
  id: string;
  /** Absent until the server has described it. Until then it has no row. */
  info?: SessionInfo;
  progress: Progress;
  state?: SessionInfo['state'];
  /** Logical times: of the last live event that set the state, and of the last news of any kind. */
  stateAt: number;
  seenAt: number;
  /** The `seq` of the last event applied. */
  cursor: number;
  heardAt?: number;
  /** The logical time at which `progress` last took a turn's start or end. */
  turnStepAt?: number;
  /** A turn was seen to end since `info.lastTurn` last changed, so its next change is no news. */
  sawEnding?: boolean;
  /** A further read told of it, which the next worker will not repeat. */
  wasRead?: boolean;
  /** It has run since its last ending was announced. */
  hasRun?: boolean;
  /** When its last ending was announced. */
  endedAt?: number;
  unread?: boolean;
  /** The person has not yet dismissed that ending. */
  awaitsPerson?: boolean;
}

/** Its state, leaving aside requests and sub-agents. */
export function ownState({ state, progress }: TrackedSession): SessionState {
  if (state === undefined || state === 'not-running') return progress.ending ?? 'finished';
  if (state === 'running' && progress.retryReason) return 'retrying';
  // A list may count a stop as an error, which the events tell apart.
  return state === 'failed' && progress.ending === 'stopped' ? 'stopped' : state;
}

/**
 * Applies what a read that began at logical time `readAt` says. `watchedSince` is the wall time of
 * the first check, if there has been one.
 */
export function applyInfo(
  session: TrackedSession,
  { state, lastMessage, prompt, error, facts, ...rest }: SessionInfo,
  readAt: number,
  watchedSince = Number.POSITIVE_INFINITY,
): void {
  const { progress, info: before } = session;
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  session.info = { ...before, ...Object.fromEntries(given) };
  if (facts) session.info.facts = { ...before?.facts, ...facts };
  if (readAt < session.stateAt) {
    session.info.lastTurn = before?.lastTurn;
    return;
  }

  const wasActive = isActive(ownState(session));
  session.state = state ?? session.state;
  const isRunning = isActive(ownState(session));
  if (isRunning && !wasActive && !progress.inTurn) {
    // An end that is taken back before it was announced was only a pause.
    if (session.hasRun)
      Object.assign(progress, { inTurn: true, ending: undefined, error: undefined });
    else startTurn(progress);
  }
  session.hasRun ||= isRunning;

  session.sawEnding ||= wasActive && !isRunning;
  if (rest.lastTurn !== undefined && rest.lastTurn !== before?.lastTurn) {
    const isRecent = before?.lastTurn !== undefined || (rest.updatedAt ?? 0) > watchedSince;
    if (isRecent && !wasActive && !isRunning && !session.sawEnding) {
      // A whole turn fell between two checks.
      if ((session.turnStepAt ?? 0) < readAt) session.progress = { prompt: progress.prompt };
      session.hasRun = true;
    }
    session.sawEnding = false;
  }
  if (wasActive && !isRunning) session.progress.inTurn = false;
  session.progress.message =
    lastMessage === undefined ? session.progress.message : tail(lastMessage, MAX_MESSAGE);
  session.progress.prompt = prompt ?? session.progress.prompt;
  session.progress.error = error ?? session.progress.error;
}

/** History only adds detail. A live step that starts or ends a turn also sets the state. */
export function applySessionStep(
  session: TrackedSession,
  step: Step,
  at: number,
  live: boolean,
): void {
  if (step.kind !== 'turn' || step.action === 'update') {
    applyStep(session.progress, step);
    return;
  }
  const before = ownState(session);
  const wasExplained = session.progress.ending !== undefined;
  applyStep(session.progress, step);
  const { inTurn, ending } = session.progress;
  session.turnStepAt = at;
  if (!live) return;
  session.state = inTurn ? 'running' : 'not-running';
  session.stateAt = at;
  // A turn can fail before it is said to have started. A list may have told of this failure already.
  const isNewFailure = step.ending === 'failed' && (before !== 'failed' || wasExplained);
  session.sawEnding ||= !inTurn && (isActive(before) || isNewFailure);
  session.hasRun ||= inTurn || (isNewFailure && ending === 'failed');
}

/** `state` takes requests and sub-agents into account. */
export function summarize(
  session: TrackedSession,
  state: SessionState,
  isStreamed: boolean,
  targetKeys: string[],
): SessionSummary {
  const {
    id,
    progress,
    info: { lastTurn, recordsWork, facts = {}, heardAt, ...info } = {},
  } = session;
  const isWorking = isActive(ownState(session));
  const isHeard = isStreamed || heardAt !== undefined;
  const error = { retrying: progress.retryReason ?? progress.error, failed: progress.error };
  return {
    ...info,
    id,
    title: oneLine(info.title || id, 200),
    state,
    error: (state === 'retrying' || state === 'failed' ? error[state] : undefined) || undefined,
    // Without a stream, what the events said may have been overtaken since.
    activity: isWorking
      ? info.activity || (isHeard ? activityOf(progress, targetKeys) : undefined)
      : undefined,
    lastMessage: progress.message ? tail(progress.message) : undefined,
    prompt: progress.prompt || undefined,
    recentCalls: recentCalls(progress, targetKeys),
    heardAt:
      isWorking && isHeard ? Math.max(heardAt ?? 0, session.heardAt ?? 0) || undefined : undefined,
    facts: Object.entries(facts).flatMap(([label, value]) => (value ? [{ label, value }] : [])),
  };
}
