import type { Driver, DriverContext, Snapshot } from '@/lib/engine/driver';
import { subscribeSse } from '@/lib/stream/sse';
import { respond } from './answers';
import { Api } from './api';
import { wireOf } from './cards/ask';
import { choicesFor } from './cards/choices';
import { CommandSender, commandsFor } from './commands';
import type { Envelope } from './events/envelope';
import { checkTerminal, merge } from './state/check';
import { checkFolder } from './state/check-folder';
import { onEvent } from './state/on-event';
import { readsFor } from './state/reads';
import { type SavedTerminal, Terminal } from './state/terminal';

/** Heartbeats come every 10 s. */
const IDLE_TIMEOUT_MS = 25_000;
const CHECK_EVERY_MS = 30_000;
const CHECK_WHILE_BLIND_MS = 3_000;

interface Checkpoint {
  version: 2;
  terminal: SavedTerminal;
}

/** OpenCode replays nothing, so each time the stream opens, a check finds what was missed. */
export function connect(context: DriverContext): Driver<Envelope> {
  const saved = context.checkpoint as Checkpoint | undefined;
  const api = new Api(context);
  const terminal = new Terminal(context, api, saved?.version === 2 ? saved.terminal : undefined);
  const branches = new Map<string, unknown>();
  const sender = new CommandSender();

  return {
    async snapshot(): Promise<Snapshot> {
      const found = await checkTerminal(terminal);
      const sessions = [...terminal.listed.values()].map(({ info }) =>
        terminal.isRunning(info.id) && !terminal.runs.has(info.id)
          ? { ...info, state: 'not-running' as const }
          : info,
      );
      const hasSession = (id: string): boolean =>
        terminal.listed.has(id) || context.requests(id).length > 0;
      return {
        ...merge([{ sessions, hasSession }, found]),
        reads: readsFor(terminal, branches),
        nextCheckMs: found.blindSpot ? CHECK_WHILE_BLIND_MS : CHECK_EVERY_MS,
      };
    },
    async checkRequest(request) {
      const folder = terminal.folderOf(request);
      return folder ? checkFolder(terminal, folder) : {};
    },
    streams: () => [
      {
        key: api.url,
        origin: new URL(api.url).origin,
        subscribe: (listener) =>
          subscribeSse(api.client, {
            ...listener,
            url: () => `${api.url}/global/event`,
            idleTimeoutMs: IDLE_TIMEOUT_MS,
            onDrop: (error) => listener.onDrop(api.explain(error)),
          }),
        onOpen: () => void terminal.forgetTurns(),
      },
    ],
    onEvent(event) {
      const { type, directory = '', properties } = event.payload ?? {};
      if (type !== 'vcs.branch.updated') return onEvent(terminal, event);
      branches.set(directory, properties?.branch);
      return { recheck: true };
    },
    present(request) {
      if (request.unanswerable) return request;
      const { sessionId } = request;
      const { abandoned = [{ sessionId, name: 'edit' }] } = terminal.activate(wireOf(request));
      const names = abandoned
        .filter((each) => each.sessionId === sessionId)
        .map(({ name }) => name ?? '');
      return {
        ...request,
        choices: choicesFor(
          request,
          context.requests().filter(({ wire }) => wire),
          new Set(names),
        ),
      };
    },
    respond: (request, answer) => respond(terminal, request, answer),
    commands: commandsFor,
    command: (sessionId, call) => sender.run(terminal, sessionId, call),
    checkpoint: (): Checkpoint => ({ version: 2, terminal: terminal.save() }),
  };
}
