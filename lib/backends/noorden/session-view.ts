import { type Command, isActive, type Session, type SessionState } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import { commandOf } from './cards';
import { SEND, STOP } from './commands';
import { seconds } from './event';
import type { Feed } from './feed';

const LISTED_STATES = new Map<string | undefined, SessionState>([
  ['running', 'running'],
  ['rescheduled', 'retrying'],
  ['rescheduling', 'retrying'],
]);

function stateOf(feed: Feed): SessionState {
  const { progress, listed, requests } = feed;
  if (requests.length > 0) return 'waiting';
  const state = progress.state ?? LISTED_STATES.get(listed.status) ?? 'finished';
  if (feed.isTerminated) return isActive(state) ? 'finished' : state;
  // Noorden calls a session idle while the customer's backend works on its custom tool.
  return feed.isBlocked ? 'running' : state;
}

/** Whether events are to be expected from a session, by its log or by the list. */
export function isAtWork(feed: Feed): boolean {
  return !feed.isTerminated && (isActive(stateOf(feed)) || LISTED_STATES.has(feed.listed.status));
}

function activityOf({ calls, progress }: Feed): string | undefined {
  const call = [...calls.open.values()].at(-1);
  if (!call || progress.activity) return progress.activity;
  if (call.needs === 'result') return `waiting for the result of ${oneLine(call.name)}`;
  const command = commandOf(call);
  return oneLine(command === undefined ? `in ${call.name}` : `in shell: ${command}`);
}

function factsOf({ progress, listed, isTerminated }: Feed): Session['facts'] {
  const { sandboxMs, modelMs, error } = progress;
  const facts = {
    Agent: listed.agentId,
    Sandbox: sandboxMs !== undefined && `Ready in ${seconds(sandboxMs)}`,
    'Last model call': modelMs !== undefined && seconds(modelMs),
    Error: error,
    Ended: isTerminated && 'Terminated',
  };
  return Object.entries(facts).flatMap(([label, value]) => (value ? [{ label, value }] : []));
}

function commandsOf(feed: Feed, state: SessionState): Command[] {
  if (feed.isTerminated) return [];
  return isActive(state) ? [SEND, STOP] : [SEND];
}

export function sessionView(feed: Feed): Session {
  const { id, listed, progress, activeAt } = feed;
  const state = stateOf(feed);
  return {
    id,
    parentId: listed.parentId,
    title: oneLine(listed.title || id, 200),
    state,
    activity: isActive(state) ? activityOf(feed) : undefined,
    lastMessage: progress.lastMessage,
    usage: progress.usage,
    updatedAt: activeAt || listed.updatedAt,
    // A polled history misses no event either, so its silence means as much as a stream's.
    heardAt: (!feed.behind && activeAt) || undefined,
    commands: commandsOf(feed, state),
    facts: factsOf(feed),
  };
}
