import { asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { SessionInfo } from '@/lib/model/session';
import { fieldsOf } from '../../fields';
import type { EventType } from '../published';
import { usageOf } from '../state/sessions';
import type { Describers, Meaning } from './envelope';

type Notice = [summary: string, subject?: string];

/** Events that take one sentence, and perhaps the field that they are about. */
const NOTICES = new Map<string, Notice>([
  ['server.connected', ['The stream opened']],
  ['location.shutdown', ['The server unloaded a folder']],
  ['vcs.branch.updated', ['The branch changed', 'branch']],
  ['session.agent.selected', ['The agent changed', 'agent']],
  ['session.model.selected', ['The model changed']],
  ['session.metadata.updated', ["The session's metadata changed"]],
  ['session.permissions', ["The session's permission rules changed"]],
  ['session.viewed', ['The session was viewed']],
  ['session.archived', ['The session was archived']],
  ['session.unarchived', ['The session was taken out of the archive']],
  ['session.deleted', ['The session was deleted']],
  ['session.forked', ['The session was forked from another', 'parentID']],
  ['session.instructions.updated', ["The agent's instructions changed"]],
  ['session.inbox.delivered', ['A message reached the agent']],
  ['session.inbox.cancelled', ['A queued message was removed']],
  ['session.inbox.delivery.changed', ['A queued message was rescheduled', 'delivery']],
  ['session.synthetic', ['OpenCode told the agent', 'text']],
  ['session.skill.activated', ['A skill was loaded', 'name']],
  ['session.shell.started', ['The user started a command']],
  ['session.shell.ended', ["The user's command ended"]],
  ['session.status', ["The session's status changed"]],
  ['session.idle', ['The session is idle']],
  ['shell.created', ['A process started']],
  ['shell.exited', ['A process exited', 'exit']],
  ['shell.deleted', ["A process's output was removed"]],
] satisfies [EventType, Notice][]);

/** Housekeeping that concerns no session, by the first word of its type. */
const AREAS = new Set(
  `agent artifact command config credential filesystem installation integration mcp model models-dev
  persistent-pty plugin project provider pty reference rpc skill tui websearch worktree`.split(
    /\s+/,
  ),
);

function changed(summary: string, session: SessionInfo): Meaning {
  return { family: 'state', summary, session, sessionTitle: session.title };
}

export const SESSION_EVENTS: Describers = {
  'session.created': ({ title, parentID, location }) =>
    changed(`Session created${title ? `: ${stringify(title)}` : ''}`, {
      title: asString(title),
      parentId: asString(parentID),
      project: asString(fieldsOf(location).directory),
    }),
  'session.renamed': ({ title }) =>
    changed(`Session renamed: ${stringify(title)}`, { title: asString(title) }),
  'session.usage.updated': (data) =>
    changed("The session's token count changed", { usage: usageOf(data) }),
  'session.moved'({ location }) {
    const project = asString(fieldsOf(location).directory);
    return changed(`Session moved to ${project ?? 'another folder'}`, { project });
  },
};

export function describeNotice(type: string, data: JsonRecord): Meaning | undefined {
  const [notice, key = ''] = NOTICES.get(type) ?? [];
  const subject = stringify(data[key]);
  if (notice) return { family: 'state', summary: subject ? `${notice}: ${subject}` : notice };
  const [area = '', ...rest] = type.split('.');
  return AREAS.has(area)
    ? { family: 'custom', summary: `Housekeeping: ${area} ${rest.join(' ')}` }
    : undefined;
}
