import type { DecodedEvent, Decoder, Step } from '@/lib/model/decoder';
import { asString, asTime } from '@/lib/model/json';
import type { Frame } from '@/lib/model/logged-event';
import { oneLine, parseJson } from '@/lib/model/text';
import { fieldsOf } from '../fields';
import { TARGET_KEYS } from './events/calls';
import { type Envelope, type Meaning, openEnvelope, REQUEST_EVENT } from './events/envelope';
import { describeMessage, describePart } from './events/messages';
import { describeRequest } from './events/requests';
import { describeSecondApi } from './events/second-api';
import { describeSession } from './events/sessions';
import { STRUCTURE } from './events/structure';
import { KILO_NOTICES } from './kilo';
import { propertiesOf } from './published';

/** Events that take one sentence, and perhaps the property that they are about. */
const NOTICES = new Map<string, [summary: string, subject?: string]>([
  ['server.connected', ['The stream opened']],
  ['server.heartbeat', ['Heartbeat']],
  ['server.instance.disposed', ['The server unloaded a project', 'directory']],
  ['global.disposed', ['The server unloaded every project']],
  ['sync', ['A copy of another event', 'type']],
  ['project.updated', ['A project was updated', 'worktree']],
  ['project.directories.updated', ["A project's folders changed"]],
  ['vcs.branch.updated', ['The branch changed', 'branch']],
  ['file.edited', ['A file was edited', 'file']],
  ['file.watcher.updated', ['A file changed on disk', 'file']],
  ['plugin.added', ['A plugin was loaded', 'id']],
  ['catalog.updated', ['The model catalogue changed']],
  ['reference.updated', ['The references changed']],
  ['session.compacted', ['The conversation was compacted']],
  ['message.part.removed', ['Part of a message was removed']],
  ['todo.updated', ['The to-do list changed']],
  ['command.executed', ['A slash command ran', 'name']],
  ...KILO_NOTICES,
]);
/** Housekeeping that concerns no session, by the first word of its type. */
const AREAS = new Map([
  ['models-dev', 'Model list'],
  ['integration', 'Integration'],
  ['installation', 'Installation'],
  ['lsp', 'Language server'],
  ['mcp', 'MCP server'],
  ['pty', 'Terminal'],
  ['suggestion', 'Suggestion'],
  ['tui', 'Terminal UI'],
  ['workspace', 'Workspace'],
  ['worktree', 'Worktree'],
]);

function meaningOf(event: Envelope): Meaning | undefined {
  const { type, properties } = event;
  const [first = '', ...rest] = type.split('.');
  if (REQUEST_EVENT.test(type)) return describeRequest(event);
  if (type.startsWith('session.next.'))
    return describeSecondApi(rest.slice(1).join('.'), properties);
  switch (type) {
    case 'message.part.delta': {
      const { delta, partID } = propertiesOf<typeof type>(properties);
      const text = asString(delta) ?? '';
      const steps: Step[] = [{ kind: 'message', id: asString(partID), action: 'delta', text }];
      return { family: 'text', summary: oneLine(text) || 'White space', steps };
    }
    case 'message.part.updated':
      return describePart(fieldsOf(propertiesOf<typeof type>(properties).part));
    case 'message.removed':
      return { family: 'state', summary: 'A message was removed', commitsRevert: true };
    case 'message.updated':
      return describeMessage(fieldsOf(propertiesOf<typeof type>(properties).info));
  }
  const [notice, key = ''] = NOTICES.get(type) ?? [];
  const subject = asString(properties[key]);
  if (notice) return { family: 'state', summary: subject ? `${notice}: ${subject}` : notice };
  if (first === 'session') return describeSession(event);
  const area = AREAS.get(first);
  return area ? { family: 'custom', summary: `${area}: ${rest.join(' ')}` } : undefined;
}

/** `json` is the frame's parsed data, or undefined if that is not JSON. */
export function decodeParsed(json: unknown, { data, name }: Frame): DecodedEvent<Envelope> {
  if (json === undefined)
    return { type: name ?? 'message', family: 'custom', summary: oneLine(data), flaw: 'not-json' };
  const event = openEnvelope(json);
  const { type, sessionId, properties } = event;
  const meaning: Meaning = meaningOf(event) ?? {
    family: 'custom',
    summary: data,
    flaw: 'unknown-type',
  };
  const dated = propertiesOf<'message.part.updated' | 'session.next.prompted'>(properties);
  const time = asTime(dated.time ?? dated.timestamp);
  return {
    type: type || (name ?? 'message'),
    sessionId,
    time,
    isHeartbeat: type === 'server.heartbeat',
    isRedundant: type === 'sync',
    ...meaning,
    summary: oneLine(meaning.summary, 200),
    payload: event,
  };
}

// No start is required: nothing is replayed, so a log may begin in the middle of anything.
export const decoder: Decoder<Envelope> = {
  decode: (frame) => decodeParsed(parseJson(frame.data), frame),
  targetKeys: TARGET_KEYS,
  structure: STRUCTURE,
  needStart: [],
  turnEndClosesRequests: true,
};
