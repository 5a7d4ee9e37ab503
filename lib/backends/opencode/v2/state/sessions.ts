import { asNumber, asString } from '@/lib/model/json';
import type { Ending, SessionInfo, Usage } from '@/lib/model/session';
import { type Fields, fieldsOf } from '../../fields';
import { tokensOf } from '../../tokens';
import type { Sdk } from '../published';

const ENDINGS = new Map<unknown, Ending>([
  ['succeeded', 'finished'],
  ['failed', 'failed'],
  ['interrupted', 'stopped'],
]);

export interface ListedSession extends SessionInfo {
  id: string;
  /** Changes whenever something happens in the session. */
  revision: string;
}

type SessionFields = Fields<Sdk.SessionInfo>;

export function usageOf({
  tokens,
  cost,
}: Pick<SessionFields, 'tokens' | 'cost'>): Usage | undefined {
  return tokens ? { ...tokensOf(tokens), cost: asNumber(cost) } : undefined;
}

function restingState({ outcome, time }: SessionFields): SessionInfo['state'] {
  const { busy, idle } = fieldsOf(time);
  if (busy === undefined && idle === undefined) return 'idle';
  // A refusal without a note records no end, and leaves the outcome of the turn before.
  if ((asNumber(idle) ?? 0) < (asNumber(busy) ?? 0)) return 'stopped';
  return ENDINGS.get(outcome) ?? 'not-running';
}

export function sessionOf(raw: SessionFields, isRunning: boolean): ListedSession {
  const { updated, busy, idle } = fieldsOf(raw.time);
  const [startedAt, endedAt] = [asNumber(busy), asNumber(idle)];
  return {
    id: String(raw.id),
    revision: [updated, busy, idle].join(),
    parentId: asString(raw.parentID),
    title: asString(raw.title),
    project: asString(fieldsOf(raw.location).directory),
    state: isRunning ? 'running' : restingState(raw),
    // A turn that begins between our two lists looks stopped, so its real end must be news.
    lastTurn: isRunning ? undefined : [busy, idle].join(),
    updatedAt: asNumber(updated),
    usage: usageOf(raw),
    model: asString(fieldsOf(raw.model).id),
    turnStartedAt: startedAt,
    turnEndedAt: (endedAt ?? 0) >= (startedAt ?? 0) ? endedAt : undefined,
    facts: { Agent: asString(raw.agent) },
  };
}
