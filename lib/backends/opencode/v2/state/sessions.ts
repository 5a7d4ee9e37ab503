import { asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { Ending, SessionInfo, Usage } from '@/lib/model/session';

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

export function usageOf({ tokens, cost }: JsonRecord): Usage | undefined {
  if (!tokens) return undefined;
  const { input, output, reasoning } = asRecord(tokens);
  return {
    input: asNumber(input) ?? 0,
    output: (asNumber(output) ?? 0) + (asNumber(reasoning) ?? 0),
    cost: asNumber(cost),
  };
}

function restingState({ outcome, time }: JsonRecord): SessionInfo['state'] {
  const { busy, idle } = asRecord(time);
  if (busy === undefined && idle === undefined) return 'idle';
  // A refusal without a note records no end, and leaves the outcome of the turn before.
  if ((asNumber(idle) ?? 0) < (asNumber(busy) ?? 0)) return 'stopped';
  return ENDINGS.get(outcome) ?? 'not-running';
}

export function sessionOf(raw: JsonRecord, isRunning: boolean): ListedSession {
  const { updated, busy, idle } = asRecord(raw.time);
  const model = asRecord(raw.model);
  return {
    id: String(raw.id),
    revision: [updated, busy, idle].join(),
    parentId: asString(raw.parentID),
    title: asString(raw.title),
    project: asString(asRecord(raw.location).directory),
    state: isRunning ? 'running' : restingState(raw),
    lastTurn: isRunning ? undefined : String(busy),
    updatedAt: asNumber(updated),
    usage: usageOf(raw),
    facts: { Agent: asString(raw.agent), Model: asString(model.id) },
  };
}
