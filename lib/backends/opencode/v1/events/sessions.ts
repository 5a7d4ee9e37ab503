import type { Step } from '@/lib/model/decoder';
import { asArray, asNumber, asString, stringify } from '@/lib/model/json';
import type { SessionInfo } from '@/lib/model/session';
import { count, oneLine } from '@/lib/model/text';
import { claim, fieldsOf } from '../../fields';
import type { InfoFields } from '../../message';
import { propertiesOf, type Sdk, type SessionFields } from '../published';
import { usageOf } from './calls';
import type { Envelope, Meaning } from './envelope';

/** Some errors are sent a second time, with their class and their stack. */
const STACK = /^\w+Error: |\n\s+at .*/gs;

export const OVERFLOW = 'ContextOverflowError';

const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-\d\d-\d\dT[\d:.]+Z$/;

/** Without snapshots the server counts no files, which is not to say that none changed. */
function linesOf({ summary }: SessionFields): SessionInfo['lines'] {
  const { files, additions, deletions } = fieldsOf(summary);
  return files ? { added: asNumber(additions) ?? 0, removed: asNumber(deletions) ?? 0 } : undefined;
}

/** A session has a dated stand-in for a title until a model has named it. The second API never does. */
function titleOf({ title }: SessionFields): SessionInfo {
  const text = asString(title);
  return text && PLACEHOLDER_TITLE.test(text) ? { placeholderTitle: text } : { title: text };
}

/** Of a session object, from an event or a list. */
export function sessionInfoOf(info: SessionFields): SessionInfo {
  const directory = asString(info.directory);
  const usage = usageOf(info);
  return {
    ...titleOf(info),
    parentId: asString(info.parentID),
    project: directory?.split(/[\\/]/).findLast(Boolean) ?? directory,
    updatedAt: asNumber(fieldsOf(info.time).updated),
    model: asString(fieldsOf(info.model).id),
    lines: linesOf(info),
    facts: { Agent: asString(info.agent), Folder: directory },
    ...(usage && { usage }),
  };
}

/** The end of a turn, with the error that ended it, if any. */
export function turnEnd(error?: unknown): Step {
  const end = { kind: 'turn', action: 'end' } as const;
  if (!error) return { ...end, ending: 'finished' };
  const { name, message, data } = claim<
    NonNullable<Sdk.AssistantMessage['error']> | Sdk.SessionErrorUnknown
  >(error);
  const text =
    asString(claim<Sdk.ApiError['data']>(data).message ?? message ?? name) ?? 'Unknown error';
  return name === 'MessageAbortedError' || (!name && /\binterrupted$/.test(text))
    ? { ...end, ending: 'stopped' }
    : { ...end, ending: 'failed', failed: true, output: oneLine(text.replace(STACK, ''), 300) };
}

/** The end of the turn, if this assistant's message shows that it was cut short. */
export function replyEnd({ error, finish, time, tokens }: InfoFields): Step | undefined {
  if (error) return turnEnd(error);
  // A stop between two tries of the model records no error.
  const isEmpty = fieldsOf(time).completed && !finish && fieldsOf(tokens).output === 0;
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
      const info = fieldsOf(propertiesOf<typeof type>(properties).info);
      const session = sessionInfoOf(info);
      if (type === 'session.created') session.state = 'idle';
      const revertedFrom = asString(fieldsOf(info.revert).messageID) ?? null;
      const summary = `${type.replace('session.', 'Session ')}: ${session.title ?? session.placeholderTitle ?? ''}`;
      return { family: 'state', summary, sessionTitle: session.title, session, revertedFrom };
    }
    case 'session.diff':
      return {
        family: 'state',
        summary: `${count(asArray(propertiesOf<typeof type>(properties).diff).length, 'file')} changed`,
      };
    case 'session.status': {
      const { type: status, message } = fieldsOf(propertiesOf<typeof type>(properties).status);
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
      const { error } = propertiesOf<typeof type>(properties);
      const end = turnEnd(error ?? {});
      // The conversation is compacted and the turn goes on. If it cannot, its reply says so.
      if (fieldsOf(error).name === OVERFLOW)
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
