import type { Driver, DriverContext, Snapshot, StreamSpec, Update } from '@/lib/engine/driver';
import type { DecodedEvent } from '@/lib/model/decoder';
import type { AgentRequest } from '@/lib/model/request';
import { sameJson } from '@/lib/model/same-json';
import { subscribeSse } from '@/lib/stream/sse';
import { claim, fieldsOf } from '../fields';
import { readOutcome, respond } from './answers';
import { Api, sessionPage } from './api';
import { choicesFor } from './cards/choices';
import { commandsFor, runCommand } from './commands';
import type { Envelope } from './events/envelope';
import { renew, renewalReads } from './pairing';
import type { Data, EventType, Sdk } from './published';
import { readBranch, readContextSize, readMessages, readQueue } from './state/details';
import { RequestReader } from './state/requests';
import { takeSnapshot } from './state/snapshot';
import { wireOf } from './wire';
import { workOf } from './work';

/** The service sends a heartbeat every 15 s. */
const STREAM_SILENCE_MS = 35_000;

export function connect(context: DriverContext): Driver<Envelope> {
  const api = new Api(context, context.signal);
  const reader = new RequestReader(api, context);

  /** By the kind of a read. */
  const readers: Record<string, (id: string) => Promise<Update>> = {
    folder: (directory) => reader.list(directory),
    call: (id) => reader.readCall(id),
    messages: (id) => readMessages(api, context, id),
    queue: (id) => readQueue(api, id),
    branch: (id) => readBranch(api, context, id),
    models: (id) => readContextSize(api, context, id),
    renewal: () => renew(api, context),
  };

  const stream: StreamSpec = {
    key: 'version 2',
    origin: new URL(context.connection.url).origin,
    subscribe: (listener) =>
      subscribeSse(api.client, {
        ...listener,
        url: () => api.url('/api/event'),
        idleTimeoutMs: STREAM_SILENCE_MS,
      }),
    onOpen: () => void reader.calls.clear(),
  };

  /**
   * A stop removes permissions with no event but the failure of their calls. The end of the turn
   * would not do: a stream can be behind, and by then the next turn may be asking.
   */
  function withdraw(sessionId: string, call: Data<'session.tool.failed'>): Update {
    const source = { messageId: call.assistantMessageID, callId: call.id };
    const settled = context
      .requests(sessionId)
      .filter((request) => request.kind === 'approval' && sameJson(wireOf(request)?.source, source))
      .map(({ id }) => ({ sessionId, id, resolution: 'withdrawn' as const }));
    return { settled };
  }

  function react({ type, payload }: DecodedEvent<Envelope>, id: string): Update | undefined {
    const { data = {}, directory } = payload ?? {};
    switch (type as EventType) {
      case 'permission.asked':
        return directory ? reader.permission(claim(data), directory) : { recheck: true };
      case 'form.created':
        return directory
          ? reader.form(fieldsOf(claim<Sdk.FormCreated['data']>(data).form), directory)
          : { recheck: true };
      case 'session.created':
        return { sessions: [{ id, state: 'idle', url: sessionPage(context.connection.url, id) }] };
      case 'session.tool.failed':
        return withdraw(id, claim(data));
      case 'session.execution.started':
      case 'session.execution.succeeded':
      case 'session.execution.failed':
      case 'session.execution.interrupted':
      case 'session.archived':
      case 'session.deleted':
      case 'location.shutdown':
        return { recheck: true };
      case 'session.step.started': {
        const session = context.session(id);
        if (!session) return undefined;
        // `running` ends a retry that a read found. The engine ends those that the stream announced.
        return {
          sessions: [{ id, state: 'running' }],
          reads: [{ kind: 'models', id, revision: session.model ?? '' }],
        };
      }
      case 'session.inbox.enqueued':
      case 'session.inbox.delivered':
      case 'session.inbox.cancelled':
        return {
          reads: [
            {
              kind: 'queue',
              id,
              revision: `${type} ${String(claim<Sdk.SessionInboxEnqueued['data']>(data).inboxID)}`,
            },
          ],
        };
      default:
        return undefined;
    }
  }

  return {
    async snapshot(): Promise<Snapshot> {
      const snapshot = await takeSnapshot(api, context, reader);
      return { ...snapshot, reads: [...(snapshot.reads ?? []), ...renewalReads(context)] };
    },
    read: async ({ kind, id }) => readers[kind]?.(id) ?? {},
    async checkRequest(request, sent): Promise<Update> {
      const directory = reader.folderOf(request);
      if (directory === undefined) return { recheck: true };
      // The whole folder, because a denial or a grant settles other requests too.
      const update = await reader.list(directory);
      const { sessionId, id } = request;
      if (!sent || update.requests?.some((listed) => listed.id === id)) return update;
      return {
        ...update,
        settled: [{ sessionId, id, ...(await readOutcome(api, request, sent)) }],
      };
    },
    history: (sessionId) => readMessages(api, context, sessionId),
    streams: () => [stream],
    onEvent(event, { sessionId }): Update | undefined {
      reader.calls.apply(event);
      return react(event, sessionId);
    },
    present(request): AgentRequest {
      const wire = wireOf(request);
      return wire
        ? { ...request, choices: choicesFor(request, wire, context.requests()) }
        : request;
    },
    respond: (request, answer) => respond(api, context, request, answer),
    commands: commandsFor,
    work: ({ sessionId }) => workOf(api, sessionId, context.session(sessionId)?.project),
    command: (sessionId, call) => runCommand(api, context, sessionId, call),
  };
}
