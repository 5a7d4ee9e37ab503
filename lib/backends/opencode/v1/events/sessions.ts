import type { Step } from '@/lib/model/decoder';
import {
  asArray,
  asNumber,
  asRecord,
  asString,
  type JsonRecord,
  stringify,
} from '@/lib/model/json';
import type { SessionInfo } from '@/lib/model/session';
import { count, oneLine } from '@/lib/model/text';
import { usageOf } from './calls';
import type { Envelope, Meaning } from './envelope';

/** Some errors are sent a second time, with their class and their stack. */
const STACK = /^\w+Error: |\n\s+at .*/gs;

export const OVERFLOW = 'ContextOverflowError';

/** Of a session object, from an event or a list. */
export function sessionInfoOf(info: JsonRecord): SessionInfo {
  const directory = asString(info.directory);
  const usage = usageOf(info);
  return {
    title: asString(info.title),
    parentId: asString(info.parentID),
    project: directory?.split(/[\\/]/).findLast(Boolean) ?? directory,
    updatedAt: asNumber(asRecord(info.time).updated),
    facts: { Agent: asString(info.agent), Folder: directory },
    ...(usage && { usage }),
  };
}

/** The end of a turn, with the error that ended it, if any. */
export function turnEnd(error?: unknown): Step {
  const end = { kind: 'turn', action: 'end' } as const;
  if (!error) return { ...end, ending: 'finished' };
  const { name, message, data } = asRecord(error);
  const text = asString(asRecord(data).message ?? message ?? name) ?? 'Unknown error';
  return name === 'MessageAbortedError' || (!name && /\binterrupted$/.test(text))
    ? { ...end, ending: 'stopped' }
    : { ...end, ending: 'failed', failed: true, output: oneLine(text.replace(STACK, ''), 300) };
}

/** The end of the turn, if this assistant's message shows that it was cut short. */
export function replyEnd({ error, finish, time, tokens }: JsonRecord): Step | undefined {
  if (error) return turnEnd(error);
  // A stop between two tries of the model records no error.
  const isEmpty = asRecord(time).completed && !finish && asRecord(tokens).output === 0;
  return isEmpty ? { kind: 'turn', action: 'end', ending: 'stopped' } : undefined;
}

export function describeRetry(reason: unknown): Meaning {
  const label = oneLine(stringify(reason), 300);
  return {
    family: 'run',
    summary: `Retrying: ${label}`,
    steps: [{ kind: 'retry', action: 'start', label }],
  };
}

export function describeSession({ type, properties }: Envelope): Meaning | undefined {
  switch (type) {
    case 'session.created':
    case 'session.updated':
    case 'session.deleted': {
      const info = asRecord(properties.info);
      const session = sessionInfoOf(info);
      if (type === 'session.created') session.state = 'idle';
      const revertedFrom = asString(asRecord(info.revert).messageID) ?? null;
      const summary = `${type.replace('session.', 'Session ')}: ${session.title ?? ''}`;
      return { family: 'state', summary, sessionTitle: session.title, session, revertedFrom };
    }
    case 'session.diff':
      return {
        family: 'state',
        summary: `${count(asArray(properties.diff).length, 'file')} changed`,
      };
    case 'session.status': {
      const { type: status, message } = asRecord(properties.status);
      if (status === 'retry' || status === 'offline') return describeRetry(message);
      const summary = `The session is ${stringify(status)}`;
      return {
        family: 'run',
        summary,
        session: status === 'busy' ? { state: 'running' } : undefined,
      };
    }
    case 'session.idle':
      return { family: 'run', summary: 'The turn ended', steps: [turnEnd()] };
    case 'session.error': {
      const end = turnEnd(properties.error ?? {});
      // The conversation is compacted and the turn goes on. If it cannot, its reply says so.
      if (asRecord(properties.error).name === OVERFLOW)
        return { family: 'run', summary: `Error: ${end.output}` };
      return {
        family: 'run',
        summary: end.output ? `Error: ${end.output}` : 'The turn was stopped',
        steps: [end],
      };
    }
    default:
      return undefined;
  }
}
