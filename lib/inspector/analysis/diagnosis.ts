import { oneLine, roughDuration } from '@/lib/model/text';
import type { Status } from './status';

/** A session that has said nothing for this long is called silent. */
const SILENT_AFTER_MS = 15_000;

/** In the order in which they deserve attention. */
const CONDITIONS = [
  'waiting',
  'failed',
  'retrying',
  'not-connected',
  'silent',
  'unknown',
  'working',
  'fine',
] as const;
export type Condition = (typeof CONDITIONS)[number];

export interface Subject {
  key: string;
  title: string;
  parentKey?: string;
  status: Status;
  /** Why its server cannot be asked, as a clause, if it is a live connection's session. */
  notConnected?: string;
  /** Events after its last one may be missing. */
  endsInGap?: boolean;
}

export interface Diagnosis {
  subject: Subject;
  condition: Condition;
  sentence: string;
  /** The session in which the cause lies: the subject, or one of its sub-agents. */
  cause: Subject;
}

/** `clause` follows "is" or "was". */
type Finding = Pick<Diagnosis, 'condition' | 'cause'> & { clause: string };

export function byUrgency(a: { condition: Condition }, b: { condition: Condition }): number {
  return CONDITIONS.indexOf(a.condition) - CONDITIONS.indexOf(b.condition);
}

function ownFinding(status: Status, now: number): [Condition, string] {
  const { state, reason, activity, since, isLive } = status;
  const why = reason ? `: ${oneLine(reason, 300)}` : '';
  const elapsed = since === undefined ? 0 : now - since;
  const where = activity ? `, ${activity}` : '';
  switch (state) {
    case 'waiting':
      return [
        'waiting',
        `waiting for ${isLive ? `you (${roughDuration(elapsed)})` : 'a person'}${why}`,
      ];
    case 'retrying':
      return ['retrying', `retrying${why}`];
    case 'failed':
      return ['failed', `failed${why || ', and its server gave no reason'}`];
    case 'interrupted':
      return ['failed', 'interrupted by a restart of its server'];
    case 'starting':
    case 'running': {
      const doing = state === 'starting' ? 'starting' : 'working';
      if (!isLive) return ['unknown', `still ${doing}${where}`];
      if (elapsed < SILENT_AFTER_MS) return ['working', `${doing}${where}`];
      return ['silent', `silent for ${roughDuration(elapsed)}${where || `, while ${doing}`}`];
    }
    case 'unknown':
      return ['unknown', 'in no known state'];
    case 'finished':
      return ['fine', 'finished, with nothing waiting'];
    default:
      return ['fine', `${state}, with nothing waiting`];
  }
}

const AT_WORK: ReadonlySet<Status['state']> = new Set([
  'starting',
  'running',
  'waiting',
  'retrying',
]);

function findingOf(subject: Subject, others: Subject[], now: number): Finding {
  const [condition, clause] = ownFinding(subject.status, now);
  const own = { condition, clause, cause: subject };
  if (['waiting', 'failed', 'retrying'].includes(condition)) return own;
  const children = others.filter(({ parentKey }) => parentKey === subject.key);
  // Leaving the subject out ends the search even if parents form a circle.
  const rest = children.length > 0 ? others.filter((each) => each !== subject) : [];
  const [worst] = children
    // What the log last said of a sub-agent is no news if the server speaks of its parent.
    .filter(({ status }) => status.isLive || !subject.status.isLive)
    .map((child) => ({ ...findingOf(child, rest, now), child }))
    .filter(({ cause }) => AT_WORK.has(cause.status.state))
    .sort(byUrgency);
  if (!worst) return own;
  const name = `sub-agent “${oneLine(worst.child.title, 80)}”`;
  const verb = subject.status.isLive ? 'is' : 'was';
  const how = worst.condition === 'working' ? 'working through' : 'blocked on';
  return { ...worst, clause: `${how} ${name}, which ${verb} ${worst.clause}` };
}

function asSentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.!?…]$/.test(text) ? '' : '.'}`;
}

/** One sentence on what a session is doing and why. `all` holds its sub-agents. */
export function diagnose(subject: Subject, all: Subject[], now: number): Diagnosis {
  const { condition, clause, cause } = findingOf(subject, all, now);
  const says = (as: Condition, text: string): Diagnosis => ({
    subject,
    cause,
    condition: as,
    sentence: asSentence(text),
  });
  if (cause.status.isLive) return says(condition, clause);
  const last =
    cause.status.state === 'unknown'
      ? 'its events do not show what it was doing'
      : `at its last event it ${clause.startsWith('failed') ? 'had' : 'was'} ${clause}`;
  if (subject.notConnected) return says('not-connected', `${subject.notConnected}; ${last}`);
  if (cause.endsInGap) return says('unknown', `later events may be missing; ${last}`);
  return says(condition, last);
}
