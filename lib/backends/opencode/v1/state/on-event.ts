import type { Update } from '@/lib/engine/driver';
import type { DecodedEvent, Step } from '@/lib/model/decoder';
import { stringify } from '@/lib/model/json';
import type { AgentRequest } from '@/lib/model/request';
import { fieldsOf } from '../../fields';
import { wireOf } from '../cards/ask';
import { report } from '../cards/card';
import { type Call, callOf } from '../events/calls';
import type { Envelope } from '../events/envelope';
import { askIn } from '../events/requests';
import { propertiesOf } from '../published';
import { learn, merge } from './check';
import { resolutionBy } from './folder-state';
import type { ActiveFolder, Run, Terminal } from './terminal';

/** An event, and where it belongs. */
interface PlacedEvent {
  terminal: Terminal;
  event: Envelope;
  id: string;
  run: Run;
  folder: ActiveFolder;
}

/** No event closes the requests of a call, a turn or a session that was cut short. */
export function closeRequests(requests: AgentRequest[], outcome?: Call['outcome']): Update {
  const settled = requests.map((request) => ({
    id: request.id,
    sessionId: request.sessionId,
    resolution: resolutionBy(outcome, request),
  }));
  return { settled };
}

/** Also keeps a read that is under way from bringing one of the session's requests. */
function closeSession({ context }: Terminal, sessionId: string): Update {
  return { ...closeRequests(context.requests(sessionId)), covers: [{ sessionId }] };
}

/** Reports a request at once only if its message is under way: a stopped turn can still ask. */
function onAsk({ terminal, event, id, run, folder }: PlacedEvent): Update {
  const ask = askIn(event, terminal.api.url);
  const call = run.calls.get(ask.call?.key ?? '');
  const isLive = ask.call ? run.openMessageId === ask.call.messageId : terminal.isRunning(id);
  return {
    requests: isLive || run.openMessageId === undefined ? [report(ask, call)] : [],
    // Only the list can tell whether "always" is safe.
    recheck: !isLive || !call || folder.abandoned?.length !== 0,
  };
}

function callIn({ type, properties }: Envelope): Call | undefined {
  if (type === 'message.part.updated')
    return callOf(fieldsOf(propertiesOf<typeof type>(properties).part));
  if (type !== 'session.next.tool.called') return undefined;
  const { tool, input } = propertiesOf<typeof type>(properties);
  return { tool: stringify(tool), input: fieldsOf(input) };
}

function onCall({ terminal, event, id, run }: PlacedEvent, { id: key = '', action }: Step): Update {
  const call = callIn(event);
  const isAsking = (request: AgentRequest): boolean => wireOf(request)?.call?.key === key;
  if (action === 'end') {
    run.calls.delete(key);
    return closeRequests(terminal.context.requests(id).filter(isAsking), call?.outcome);
  }
  if (!call) return {};
  run.calls.set(key, {
    ...call,
    heardFromStart: run.calls.get(key)?.heardFromStart ?? !call.input,
  });
  const completed = terminal.context
    .requests(id)
    .filter(isAsking)
    .flatMap((request) => {
      const { raw, ...wire } = wireOf(request);
      return raw ? report({ ...wire, raw, id: request.id, sessionId: id }, call) : [];
    });
  return { requests: completed };
}

function onTurnEnd({ terminal, event, id, run, folder }: PlacedEvent, { ending }: Step): Update {
  // A turn survives some errors, such as that of a second message which could not be sent.
  if (event.type === 'session.error' && ending === 'failed') return { recheck: true };
  // `session.idle` does not say how a turn ended, and a stop or an error may have fallen in a gap of
  // the stream. The turn goes on until a check has read its ending.
  if (event.type === 'session.idle' && run.openMessageId === undefined)
    return { ...closeSession(terminal, id), sessions: [{ id, state: 'running' }], recheck: true };
  Object.assign(run, { openMessageId: null, calls: new Map() });
  // Its requests stay listed, and only an edit still takes effect after a stop.
  if (ending !== 'finished') folder.abandoned?.push({ sessionId: id, name: 'edit' });
  return {
    ...closeSession(terminal, id),
    sessions: [{ id, lastTurn: run.turnId }],
  };
}

function onStep(placed: PlacedEvent, step: Step): Update {
  const { terminal, id, run } = placed;
  const { kind, action } = step;
  if (kind === 'request' && action === 'start') return onAsk(placed);
  if (kind === 'tool') return onCall(placed, step);
  if (kind === 'turn' && action === 'end') return onTurnEnd(placed, step);
  if (kind === 'turn') run.turnId = step.id;
  if (kind !== 'model' || !terminal.isRunning(id)) return {};
  if (action !== 'end') run.openMessageId = step.id;
  // From here on the events tell what it does, and no longer a read.
  return { sessions: [{ id, activity: '' }] };
}

/** Follows what the engine cannot: which message and calls are open, and in which folders. */
export function onEvent(
  terminal: Terminal,
  { payload: event, steps = [], session }: DecodedEvent<Envelope>,
): Update | undefined {
  if (event?.type.endsWith('.disposed')) return { recheck: true };
  if (event?.sessionId === undefined || event.directory === undefined) return undefined;
  const { type, sessionId: id, directory } = event;
  const isNews = steps.length > 0 || session || type === 'session.status';
  if (type === 'message.part.delta' || !isNews) return undefined;
  if (type === 'session.deleted') {
    for (const peer of terminal.peers) peer.listed.delete(id);
    return {
      ...closeSession(terminal, id),
      removed: [id],
    };
  }

  const folder = terminal.activate({ apiVersion: /\.(next|v2)\./.test(type) ? 2 : 1, directory });
  folder.events++;
  if (type === 'session.created' || type === 'session.updated') {
    const { info } = learn(terminal, propertiesOf<typeof type>(event.properties).info) ?? {};
    terminal.heardUpdates.set(id, info?.updatedAt ?? 0);
    if (type === 'session.created') terminal.track(id, folder);
    return { sessions: [{ id, ...terminal.labelsOf(id, directory) }] };
  }
  const isNewHere = !terminal.runs.has(id);
  const run = terminal.track(id, folder);
  // A status comes just before each `session.idle`, which for a session at rest is only a repeat.
  if (type === 'session.status' && !terminal.isRunning(id)) run.openMessageId = null;
  const updates = steps.map((step) => onStep({ terminal, event, id, run, folder }, step));
  // A turn begins in a folder or a session of which too little is known.
  const recheck = session?.state === 'running' && !(folder.abandoned && terminal.listed.has(id));
  const sessions = isNewHere ? [{ id, ...terminal.labelsOf(id, directory) }] : [];
  return merge([...updates, { sessions, recheck }]);
}
