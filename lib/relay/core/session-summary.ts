import { isDeepStrictEqual } from 'node:util';
import type { Step } from '@/lib/model/decoder';
import type { FileChange } from '@/lib/model/request';
import type { Session, Usage } from '@/lib/model/session';
import { tail } from '@/lib/model/text';
import type { RelaySession } from '@/lib/protocol/relay';
import { describeCall } from '@/lib/records/describe-call';

export const MAX_PROMPT = 4_000;
const MAX_MESSAGE = 20_000;

type Lines = NonNullable<Session['lines']>;

function changeOf(step: Step, time: number): Partial<RelaySession> {
  const { kind, action, label, text } = step;
  if (kind === 'turn' && action === 'start') {
    return { state: 'running', error: undefined, lastMessage: undefined, turnStartedAt: time };
  }
  if (kind === 'turn' && action === 'end') {
    const { ending: state, output: error, id: lastTurn } = step;
    return { state, error, lastTurn, turnEndedAt: time, activity: undefined };
  }
  if (kind === 'retry') return { state: 'retrying', error: label };
  if (kind === 'tool' && action !== 'delta') {
    return { activity: action === 'start' ? `in ${describeCall(step)}` : undefined };
  }
  if (kind !== 'message' || action === 'delta') return {};
  return label === 'user'
    ? { prompt: text?.slice(0, MAX_PROMPT) }
    : { lastMessage: text && tail(text, MAX_MESSAGE) };
}

/** Keeps what a browser that connects later needs for the session's row. */
export function summarize(session: RelaySession, time: number, steps: Step[] = []): RelaySession {
  const summary = { ...session };
  for (const step of steps) {
    if (summary.state === 'retrying')
      Object.assign(summary, { state: 'running', error: undefined });
    Object.assign(summary, changeOf(step, time));
  }
  return summary;
}

/** The fields of `next` that have a new value. Nothing if there are none. */
export function changedFields<Fields extends object>(
  known: Partial<Fields> | undefined,
  next: Fields,
): Partial<Fields> | undefined {
  const changed = Object.entries(next).filter(
    ([key, value]) =>
      value !== undefined && !isDeepStrictEqual(value, known?.[key as keyof Fields]),
  );
  return changed.length > 0 ? (Object.fromEntries(changed) as Partial<Fields>) : undefined;
}

export function addUsage({ usage: total }: RelaySession, { input, output }: Usage): Usage {
  return { ...total, input: input + (total?.input ?? 0), output: output + (total?.output ?? 0) };
}

/** Adds the lines of patches and of new and deleted files to a total. */
export function countLines(changes: FileChange[], total: Lines = { added: 0, removed: 0 }): Lines {
  const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  let { added, removed } = total;
  for (const change of changes) {
    if (change.type === 'patch') {
      const hunks = change.patch.slice(Math.max(0, change.patch.search(/^@@/m)));
      added += count(hunks, /(^|\n)\+/g);
      removed += count(hunks, /(^|\n)-/g);
    } else if (change.before === null || change.action === 'delete') {
      added += count(change.after, /[^\n]*\n|[^\n]+/g);
      removed += count(change.before ?? '', /[^\n]*\n|[^\n]+/g);
    }
  }
  return { added, removed };
}
