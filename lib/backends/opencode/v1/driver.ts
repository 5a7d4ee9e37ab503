import type { Driver, DriverContext, Snapshot, StreamSpec } from '@/lib/engine/driver';
import type { AgentRequest } from '@/lib/model/request';
import { subscribeSse } from '@/lib/stream/sse';
import { respond } from './answers';
import { wireOf } from './cards/ask';
import { choicesFor, type Neighbours } from './cards/choices';
import { commandsFor, findMessage, runCommand } from './commands';
import type { Envelope } from './events/envelope';
import { noTerminal } from './ports/port-list';
import { rowsOf } from './ports/rows';
import { CHECK_EVERY_MS, Terminals } from './ports/terminals';
import { propertiesOf } from './published';
import { merge } from './state/check';
import { checkFolder } from './state/check-folder';
import { onEvent } from './state/on-event';
import { readsFor, runRead } from './state/reads';
import { folderKey, type SavedTerminal, type Terminal } from './state/terminal';
import { workOf } from './work';

/** Heartbeats come every 10 s. */
const IDLE_TIMEOUT_MS = 25_000;
/** While a port is closed, or a request may be hidden. */
const CHECK_SOON_MS = 3_000;
const NO_TERMINAL = {
  result: 'not-sent',
  message: 'The terminal that ran this session is closed.',
} as const;

interface Checkpoint {
  version: 2;
  terminals: Record<string, SavedTerminal>;
}

/** OpenCode replays nothing, so each time a stream opens, a check finds what was missed. */
function streamOf(terminal: Terminal): StreamSpec {
  const { api } = terminal;
  return {
    key: terminal.streamKey,
    origin: new URL(api.url).origin,
    subscribe: (listener) =>
      subscribeSse(api.client, {
        ...listener,
        url: () => `${api.url}/global/event`,
        idleTimeoutMs: IDLE_TIMEOUT_MS,
      }),
    onOpen: () => void terminal.onStreamOpen(),
  };
}

function neighboursOf(terminal: Terminal, request: AgentRequest): Neighbours {
  const { id, sessionId } = request;
  const key = folderKey(wireOf(request));
  const { program } = terminal;
  const isShared = program.releasesOtherSessions || wireOf(request).apiVersion === 2;
  const reach = isShared ? undefined : sessionId;
  const open = terminal.context.requests(reach).filter((other) => {
    const wire = other.wire && terminal.folderOf(other) ? wireOf(other) : undefined;
    return other.id !== id && wire?.type === 'permission' && folderKey(wire) === key;
  });
  // Until the list is read, assume the worst: only an edit still takes effect after a stop.
  const stale = terminal.folders.get(key)?.abandoned ?? [{ sessionId, name: 'edit' }];
  const abandoned = stale.filter((each) => (reach ?? each.sessionId) === each.sessionId);
  return { program, open, abandoned };
}

export function connect(context: DriverContext): Driver<Envelope> {
  const saved = context.checkpoint as Checkpoint | undefined;
  const terminals = new Terminals(context, saved?.version === 2 ? saved.terminals : {});
  const branches = new Map<string, unknown>();

  return {
    async snapshot(): Promise<Snapshot> {
      const found = await terminals.check();
      const isSettled = !found.blindSpot && terminals.open.length === terminals.all.length;
      const asking = context.requests().map(({ sessionId }) => sessionId);
      return {
        ...merge([rowsOf(terminals, context), found]),
        listed: [...terminals.sessions().keys(), ...asking],
        reads: readsFor(terminals, branches),
        nextCheckMs: isSettled ? CHECK_EVERY_MS : CHECK_SOON_MS,
      };
    },
    read: (read) => runRead(terminals, read),
    async checkRequest(request) {
      const terminal = terminals.holderOf(request);
      const folder = terminal?.folderOf(request);
      return terminal && folder ? checkFolder(terminal, folder) : {};
    },
    streams: () => terminals.open.map(streamOf),
    onEvent(event, source) {
      const terminal = terminals.all.find(({ streamKey }) => streamKey === source.streamKey);
      const { type, directory = '', properties } = event.payload ?? {};
      if (type === 'vcs.branch.updated') {
        branches.set(directory, propertiesOf<'vcs.branch.updated'>(properties).branch);
        return { recheck: true };
      }
      const update = terminal && onEvent(terminal, event);
      if (terminal && update?.recheck) terminal.dueAt = 0;
      return update;
    },
    present(request) {
      const terminal = terminals.holderOf(request);
      if (!terminal || request.unanswerable) return request;
      return { ...request, choices: choicesFor(request, neighboursOf(terminal, request)) };
    },
    async respond(request, answer) {
      const terminal = terminals.holderOf(request);
      return terminal ? respond(terminal, request, answer) : NO_TERMINAL;
    },
    commands: (session) => (terminals.ownerOf(session.id) ? commandsFor(session) : []),
    async command(sessionId, call) {
      const terminal = terminals.ownerOf(sessionId);
      return terminal ? runCommand(terminal, sessionId, call) : NO_TERMINAL;
    },
    async findMessage(sessionId, text, after) {
      const terminal = terminals.ownerOf(sessionId) ?? terminals.open[0];
      if (!terminal) throw noTerminal();
      return findMessage(terminal, sessionId, text, after);
    },
    work: ({ sessionId }) => workOf(terminals, sessionId),
    checkpoint: (): Checkpoint => ({
      version: 2,
      terminals: Object.fromEntries(
        terminals.all.map((terminal) => [terminal.api.url, terminal.save()]),
      ),
    }),
  };
}
