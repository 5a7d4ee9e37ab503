import type { Step } from '@/lib/model/decoder';
import { isActive, type Session, type SessionInfo, type SessionState } from '@/lib/model/session';
import { oneLine, tail } from '@/lib/model/text';
import {
  hasEnded,
  latestName,
  nextTurnState,
  type TurnEvent,
  type TurnState,
} from '../turns/turn-state';
import {
  activityOf,
  applyStep,
  MAX_MESSAGE,
  type Progress,
  recentCalls,
  setPrompt,
  startTurn,
} from './progress';

/** How far a stream can be behind a list. An event that is dated earlier shows a clock set back. */
const MAX_LAG_MS = 60_000;

/** A server's event and its record of one moment can be dated a little apart. */
const SAME_MOMENT_MS = 100;

export type SessionSummary = Omit<Session, 'commands'>;

/** All that is known of one session. Plain JSON. */
export interface TrackedSession {
  id: string;
  /** Absent until the server has described the session. Until then it has no row. */
  info?: SessionInfo;
  progress: Progress;
  /** The state that the server last gave. */
  state?: SessionInfo['state'];
  turn: TurnState;
  /** Logical times: of the last news that older reads must not overrule, and of the last news of any kind. */
  stateAt: number;
  seenAt: number;
  /** The `seq` of the last event applied. */
  cursor: number;
  heardAt?: number;
  /** The server's own time on the last event that ended a turn. */
  toldEndAt?: number;
  /** Some of `info` came from a read that the next worker will not repeat. */
  wasRead?: boolean;
}

/** The session's state, leaving aside requests and sub-agents. */
export function ownState({ state, progress }: TrackedSession): SessionState {
  if (state === undefined || state === 'not-running') return progress.ending ?? 'finished';
  if (state === 'running' && progress.retryReason) return 'retrying';
  // A list may count a stop as an error, which the events tell apart.
  return state === 'failed' && progress.ending === 'stopped' ? 'stopped' : state;
}

function advance(session: TrackedSession, event: TurnEvent): void {
  session.turn = nextTurnState(session.turn, event);
}

/**
 * Applies what a read that began at logical time `readAt` says. A turn that ended before
 * `watchedSince`, in epoch milliseconds, is no news.
 */
export function applyInfo(
  session: TrackedSession,
  { state, lastMessage, prompt, error, facts, lastTurn, ...rest }: SessionInfo,
  readAt: number,
  watchedSince = Number.POSITIVE_INFINITY,
): void {
  const { info: before } = session;
  // An event has started or ended a turn since, so the read speaks of the turn before.
  const isOvertaken = readAt < session.stateAt;
  const given = Object.entries(
    isOvertaken ? { ...rest, turnStartedAt: undefined, turnEndedAt: undefined } : rest,
  ).filter(([, value]) => value !== undefined);
  session.info = { ...before, ...Object.fromEntries(given) };
  if (facts) session.info.facts = { ...before?.facts, ...facts };
  if (isOvertaken) return;

  applyState(session, state, lastTurn ?? session.turn.name);
  if (lastTurn !== undefined) {
    const { hasSteps, phase } = session.turn;
    const isRecent = (rest.turnEndedAt || rest.updatedAt || 0) > watchedSince;
    const isAnother = isLaterTurn(session, state, rest.turnStartedAt);
    advance(session, {
      type: 'name',
      name: lastTurn,
      endedAt: rest.turnEndedAt,
      isRecent,
      isAnother,
    });
    // No event told of the missed turn, so the message and the calls are those of the turn before.
    if (session.turn.phase === 'missed' && phase !== 'missed' && (!hasSteps || isAnother))
      session.progress = { prompt: session.progress.prompt, title: session.progress.title };
  }
  const { progress } = session;
  progress.message = lastMessage === undefined ? progress.message : tail(lastMessage, MAX_MESSAGE);
  if (prompt !== undefined) setPrompt(progress, prompt);
  progress.error = error ?? progress.error;
}

/** Whether a listed turn came after the one whose end a stream told of. */
function isLaterTurn(
  { progress, toldEndAt }: TrackedSession,
  state: SessionInfo['state'],
  startedAt = 0,
): boolean {
  if (state === 'finished' && progress.ending === 'stopped') return true;
  return toldEndAt !== undefined && startedAt > toldEndAt + SAME_MOMENT_MS;
}

function applyState(session: TrackedSession, state: SessionInfo['state'], name?: string): void {
  const { progress } = session;
  const wasActive = isActive(ownState(session));
  session.state = state ?? session.state;
  if (!isActive(ownState(session))) {
    if (wasActive) progress.inTurn = false;
    // A turn that was cut off has no end on record, so the recorded one proves nothing.
    const endedAt = session.state === 'interrupted' ? undefined : session.info?.turnEndedAt;
    advance(session, { type: 'rest', name, endedAt });
    return;
  }
  if (!wasActive && !progress.inTurn) {
    // An end that is taken back before it was announced was only a pause.
    if (hasEnded(session.turn))
      Object.assign(progress, { inTurn: true, ending: undefined, error: undefined });
    else startTurn(progress);
  }
  advance(session, { type: 'work' });
}

/** Whether a step starts or ends a turn whose end a list has told already. `time` is the server's. */
export function isEcho(
  { info, turn }: TrackedSession,
  step: Step,
  time: number | undefined,
): boolean {
  const [name, endedAt] = [latestName(turn), info?.turnEndedAt];
  if (step.kind !== 'turn' || !endedAt || (step.id ?? name) !== name) return false;
  return time === undefined
    ? step.id !== undefined
    : time <= endedAt && time > endedAt - MAX_LAG_MS;
}

/**
 * History only adds detail. A live step that starts or ends a turn also sets the state. `at` is the
 * logical time, and `liveAt` is in epoch milliseconds.
 */
export function applySessionStep(
  session: TrackedSession,
  step: Step,
  at: number,
  liveAt: number | undefined,
): void {
  const { progress } = session;
  if (step.kind !== 'turn' || step.action === 'update') {
    applyStep(progress, step);
    return;
  }
  // A list may have told of this failure before the stream did.
  const wasListed = ownState(session) === 'failed' && progress.ending === undefined;
  applyStep(progress, step);
  advance(session, { type: 'step' });
  if (liveAt === undefined) return;
  session.state = progress.inTurn ? 'running' : 'not-running';
  session.stateAt = at;
  if (progress.inTurn) {
    progress.startedAt ??= liveAt;
    advance(session, { type: 'work' });
    return;
  }
  progress.endedAt = liveAt;
  advance(session, { type: step.ending === 'failed' && !wasListed ? 'fail' : 'rest' });
}

/** The latest turn's times: the server's, or those of the events if the server's are older. */
function turnTimes({ info, progress }: TrackedSession): Partial<Session> {
  const startedAt = Math.max(info?.turnStartedAt ?? 0, progress.startedAt ?? 0);
  const endedAt = Math.max(info?.turnEndedAt ?? 0, progress.endedAt ?? 0);
  return { turnStartedAt: startedAt || undefined, turnEndedAt: endedAt || undefined };
}

/** `state` takes requests and sub-agents into account. */
export function summarize(
  session: TrackedSession,
  state: SessionState,
  isStreamed: boolean,
  targetKeys: string[],
): SessionSummary {
  const { id, progress } = session;
  const {
    recordsWork,
    isUnattended,
    contextSize,
    placeholderTitle,
    facts = {},
    heardAt,
    ...info
  } = session.info ?? {};
  const isWorking = isActive(ownState(session));
  const isHeard = isStreamed || heardAt !== undefined;
  const error = { retrying: progress.retryReason ?? progress.error, failed: progress.error };
  return {
    ...info,
    ...turnTimes(session),
    context: info.context && { size: contextSize || undefined, ...info.context },
    id,
    title: oneLine(info.title || progress.title || placeholderTitle || id, 200),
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
