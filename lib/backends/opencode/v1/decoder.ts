import type { DecodedEvent, Decoder, Step } from '@/lib/model/decoder';
import { asArray, asRecord, asString, asTime, stringify } from '@/lib/model/json';
import type { Frame } from '@/lib/model/logged-event';
import { count, oneLine } from '@/lib/model/text';
import { askOf, requestOf, wireOf } from './asks';
import { decisionOf } from './decisions';
import { describeMessage, describePart, type Meaning } from './describe-parts';
import { describeSecondEngine } from './describe-second-engine';
import { type Envelope, openEnvelope, REQUEST_EVENT } from './envelope';
import { endingOf } from './turn';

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
  ['message.removed', ['A message was removed']],
  ['message.part.removed', ['Part of a message was removed']],
  ['todo.updated', ['The to-do list changed']],
  ['command.executed', ['A slash command ran', 'name']],
]);
/** Housekeeping that concerns no session, by the first word of its type. */
const AREAS = new Map([
  ['models-dev', 'Model list'],
  ['integration', 'Integration'],
  ['installation', 'Installation'],
  ['lsp', 'Language server'],
  ['mcp', 'MCP server'],
  ['pty', 'Terminal'],
  ['tui', 'Terminal UI'],
  ['workspace', 'Workspace'],
  ['worktree', 'Worktree'],
]);

function describeRequest(event: Envelope): Meaning {
  const { type, properties } = event;
  if (!type.endsWith('.asked')) {
    const answers = asArray(properties.answers).flat().map(stringify).join(', ');
    const output = decisionOf(event) + (answers && `: ${answers}`);
    const steps: Step[] = [
      { kind: 'request', id: asString(properties.requestID), action: 'end', output },
    ];
    return { family: 'request', summary: output, steps };
  }
  const asking = type.startsWith('question') ? 'question' : 'permission';
  const request = requestOf(
    askOf(properties, { engine: 'v1', type: asking, directory: '' }),
    undefined,
  );
  const text =
    request.kind === 'question'
      ? request.questions.map((question) => question.text).join('\n')
      : (asString(asRecord(properties.metadata).command) ??
        wireOf(request).rule?.patterns.join('\n'));
  return {
    family: 'request',
    summary: text ? `${request.title}: ${text}` : request.title,
    steps: [{ kind: 'request', id: request.id, action: 'start', label: request.title, text }],
  };
}

function meaningOf(event: Envelope): Meaning | undefined {
  const { type, properties } = event;
  const [first = '', ...rest] = type.split('.');
  if (REQUEST_EVENT.test(type)) return describeRequest(event);
  if (type.startsWith('session.next.'))
    return describeSecondEngine(rest.slice(1).join('.'), properties);
  switch (type) {
    case 'message.part.delta': {
      const text = asString(properties.delta) ?? '';
      const steps: Step[] = [
        { kind: 'message', id: asString(properties.partID), action: 'delta', text },
      ];
      return { family: 'text', summary: oneLine(text) || 'White space', steps };
    }
    case 'message.part.updated':
      return describePart(asRecord(properties.part));
    case 'message.updated':
      return describeMessage(asRecord(properties.info));
    case 'session.created':
    case 'session.updated':
    case 'session.deleted':
      return {
        family: 'state',
        sessionTitle: asString(asRecord(properties.info).title),
        summary: `Session ${rest[0]}: ${stringify(asRecord(properties.info).title)}`,
      };
    case 'session.diff':
      return {
        family: 'state',
        summary: `${count(asArray(properties.diff).length, 'file')} changed`,
      };
    case 'session.status': {
      const { type: status, message } = asRecord(properties.status);
      const summary =
        status === 'retry'
          ? `Retrying: ${stringify(message)}`
          : `The session is ${stringify(status)}`;
      return { family: 'run', summary };
    }
    case 'session.idle':
      return { family: 'run', summary: 'The turn ended', steps: [{ kind: 'turn', action: 'end' }] };
    case 'session.error': {
      const { trouble } = endingOf(properties.error);
      const step: Step = {
        kind: 'turn',
        action: 'update',
        output: trouble ?? 'Stopped',
        failed: Boolean(trouble),
      };
      return {
        family: 'run',
        summary: trouble ? `Error: ${trouble}` : 'The turn was stopped',
        steps: [step],
      };
    }
  }
  const [notice, key = ''] = NOTICES.get(type) ?? [];
  const subject = asString(properties[key]);
  if (notice) return { family: 'state', summary: subject ? `${notice}: ${subject}` : notice };
  const area = AREAS.get(first);
  return area ? { family: 'custom', summary: `${area}: ${rest.join(' ')}` } : undefined;
}

function decode({ data, name }: Frame): DecodedEvent {
  const event = openEnvelope(data);
  if (!event)
    return { type: name ?? 'message', family: 'custom', summary: oneLine(data), flaw: 'not-json' };
  const { type, sessionId, properties } = event;
  const meaning = meaningOf(event) ?? { family: 'custom', summary: data, flaw: 'unknown-type' };
  const time = asTime(properties.time ?? properties.timestamp);
  return { type, sessionId, time, ...meaning, summary: oneLine(meaning.summary, 200) };
}

// No start is required: nothing is replayed, so a log may begin in the middle of anything.
export const decoder: Decoder = { decode, needStart: [], turnEndClosesRequests: true };
