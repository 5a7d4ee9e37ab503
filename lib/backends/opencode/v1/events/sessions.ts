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
    : { ...end, ending: 'failed', failed: true, output: oneLine(text, 300) };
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
      const session = sessionInfoOf(asRecord(properties.info));
      const summary = `${type.replace('session.', 'Session ')}: ${session.title ?? ''}`;
      return { family: 'state', summary, sessionTitle: session.title, session };
    }
    case 'session.diff':
      return {
        family: 'state',
        summary: `${count(asArray(properties.diff).length, 'file')} changed`,
      };
    case 'session.status': {
      const { type: status, message } = asRecord(properties.status);
      if (status === 'retry') return describeRetry(message);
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
