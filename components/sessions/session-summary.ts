import type { ConnectionView } from '@/lib/model/inbox';
import type { Session, SessionState, Usage } from '@/lib/model/session';
import { roughDuration } from '@/lib/model/text';

const SILENT_AFTER_MS = 120_000;

const STATES: Record<SessionState, [label: string, tone: string]> = {
  idle: ['Idle', 'neutral'],
  paused: ['Paused', 'neutral'],
  starting: ['Starting', ''],
  running: ['Running', ''],
  waiting: ['Waiting', 'caution'],
  retrying: ['Retrying', 'caution'],
  finished: ['Finished', 'good'],
  stopped: ['Stopped', 'neutral'],
  failed: ['Failed', 'danger'],
  interrupted: ['Interrupted', 'danger'],
};

const compact = new Intl.NumberFormat('en', { notation: 'compact' });
const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });

/** The words of a session's row. The search reads the same ones. */
export interface SessionSummary {
  state: string;
  tone: string;
  place: string;
  activity: string;
  isSilent: boolean;
}

function spending(usage: Usage | undefined): string[] {
  if (!usage || usage.input + usage.output === 0) return [];
  const tokens = `${compact.format(usage.input + usage.output)} tokens`;
  if (!usage.cost) return [tokens];
  return [tokens, usage.cost < 0.01 ? 'under $0.01' : dollars.format(usage.cost)];
}

/** `now` is asked only of a running session, so that other rows need no clock. */
export function summarize(
  session: Session,
  server: ConnectionView | undefined,
  now: () => number,
): SessionSummary {
  const { agent, project, branch, usage, heardAt } = session;
  const [state, tone] = STATES[session.state];
  const names = new Set([agent, server?.name]);
  const place = [...names, project, branch, ...spending(usage)].filter(Boolean).join(' · ');
  if (server?.status.state !== 'online') {
    const lastSeen = `Last seen ${state.toLowerCase()}`;
    return { state: lastSeen, tone: 'neutral', place, activity: '', isSilent: false };
  }
  const silence = session.state === 'running' && heardAt ? now() - heardAt : 0;
  const isSilent = silence >= SILENT_AFTER_MS;
  const activity = [
    isSilent && `silent for ${roughDuration(silence)}`,
    session.state !== 'waiting' && session.activity,
  ];
  return { state, tone, place, activity: activity.filter(Boolean).join(', '), isSilent };
}
