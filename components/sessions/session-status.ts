import { preview } from '@/lib/model/preview';
import { REFUSED_FACT, type SessionState } from '@/lib/model/session';
import { oneLine, roughDuration } from '@/lib/model/text';
import { summarize } from '../inbox/queue/summary';
import { matcher, searchable } from '../lists/search';
import { summarizeTurn } from '../turns/outcome';
import type { IconName } from '../ui/icon';
import { type Entry, isInSight, needOf } from './board';

const SILENT_AFTER_MS = 120_000;

export interface Status {
  label: string;
  /** Each state has a shape of its own, so that colour is never the only difference. */
  icon: IconName;
  tone?: 'busy' | 'good' | 'caution' | 'danger';
  /** Its group and its icon already say it, so its label is left to screen readers. */
  isPlain?: boolean;
}

const STATES: Record<SessionState, Status> = {
  idle: { label: 'Idle', icon: 'idle' },
  paused: { label: 'Paused', icon: 'paused' },
  starting: { label: 'Starting', icon: 'running', tone: 'busy' },
  running: { label: 'Running', icon: 'running', tone: 'busy', isPlain: true },
  waiting: { label: 'Waiting', icon: 'waiting', tone: 'caution', isPlain: true },
  retrying: { label: 'Retrying', icon: 'retrying', tone: 'caution' },
  finished: { label: 'Finished', icon: 'finished', tone: 'good', isPlain: true },
  stopped: { label: 'Stopped', icon: 'stopped' },
  failed: { label: 'Failed', icon: 'failed', tone: 'danger' },
  interrupted: { label: 'Interrupted', icon: 'failed', tone: 'danger' },
};

export function statusOf(entry: Entry): Status {
  const { view, requests, turn } = entry;
  const own = STATES[requests.length > 0 ? 'waiting' : view.session.state];
  if (!isInSight(entry)) return { label: `Last seen ${own.label.toLowerCase()}`, icon: 'unseen' };
  if (!turn || requests.length > 0) return own;
  const { kind: label, icon } = summarizeTurn(turn);
  return icon === 'asks' || icon === 'paused' ? { label, icon, tone: 'busy', isPlain: true } : own;
}

/** What a session asks, is doing, or last said, as one plain line. */
export function lineOf(entry: Entry): string {
  const { state, error, activity, lastMessage = '' } = entry.view.session;
  const [request, ...more] = entry.requests;
  if (request) {
    const rest = more.length > 0 ? `, and ${more.length} more` : '';
    return `Asks: ${summarize(request.request).gist}${rest}`;
  }
  if (entry.turn) return summarizeTurn(entry.turn).gist;
  const doing = isInSight(entry) && state !== 'waiting' ? activity : undefined;
  return oneLine(error || doing || preview(lastMessage), 200);
}

/** What auto mode refused in this turn, and why. A request needs the row's line more. */
export function refusalOf({ view, requests }: Entry): string | undefined {
  const fact = view.session.facts?.find(({ label }) => label === REFUSED_FACT);
  return fact && requests.length === 0 ? oneLine(`Refused: ${fact.value}`, 300) : undefined;
}

/** "silent for 12 min", of a running session that has been. `now` is asked only of one that runs. */
export function silenceOf(entry: Entry, now: () => number): string | undefined {
  const { state, heardAt } = entry.view.session;
  if (state !== 'running' || !heardAt || needOf(entry) !== 'Working') return undefined;
  const silence = now() - heardAt;
  return silence >= SILENT_AFTER_MS ? `silent for ${roughDuration(silence)}` : undefined;
}

/** Searches all the words that a session's row shows, and the rest of its last message. */
export function sessionMatcher(query: string): (entry: Entry) => boolean {
  if (!query.trim()) return () => true;
  const matches = matcher(query);
  return (entry) => {
    const { view, server, requests } = entry;
    const { title, agent, project, branch, model, activity, error, lastMessage, id } = view.session;
    const status = [needOf(entry), statusOf(entry).label, view.unread ? 'Unread' : ''];
    const asked = requests.length > 0 ? lineOf(entry) : '';
    const names = [title, agent, server?.name, project, branch, model, id];
    const news = [asked, refusalOf(entry), activity, error, lastMessage];
    return matches(searchable([...names, ...status, ...news]));
  };
}
