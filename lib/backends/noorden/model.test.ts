import { test } from 'vitest';
import { NoordenSimulator } from '@/e2e/servers/noorden/simulator';
import { checkModel, MODEL_TIMEOUT_MS, type ModelServer } from '@/lib/inbox/testing/model';
import { noorden } from '.';
import { reach, url } from './testing/in-process';

function modelServer(): ModelServer {
  const server = new NoordenSimulator();
  server.pageSize = 4;
  const ids = Array.from({ length: 6 }, (_, index) =>
    server.addSession({ status: index % 3 ? 'running' : 'idle' }),
  );
  ids.push(server.addSession({ parentId: ids[0] }));
  return {
    backend: noorden,
    connection: { url, options: { alwaysTools: 'ask_person' } },
    secret: server.key,
    fetch: reach(server),
    ask(pick) {
      const id = ids[pick % ids.length];
      const kind = Math.floor(pick / ids.length) % 5;
      const marked = pick % 2 === 0;
      if (kind < 2) server.askCustomTool(id, kind ? 'quote' : 'ask_person', { pick });
      else server.askConfirmation(id, 'bash', { command: 'make' }, { marked, mcp: kind === 4 });
    },
    answerElsewhere(pick) {
      const chosen = server.waiting()[pick % server.waiting().length];
      if (chosen) server.answerElsewhere(chosen.sessionId, chosen.id);
    },
    stop: (pick) => server.interrupt(ids[pick % ids.length]),
    dropStreams: () => server.dropStreams(),
    // The log outlives a restart, so a client sees only its streams end and a spell of refusals.
    restart() {
      server.dropStreams();
      server.rateLimit(2);
    },
    waiting: () => server.waiting(),
    received: () =>
      server.posted.map((event) => ({
        sessionId: event.sessionId,
        id: 'toolUseId' in event ? event.toolUseId : event.type,
        yes: !('decision' in event) || event.decision === 'allow',
      })),
  };
}

test(
  'the inbox follows Noorden through random faults',
  () => checkModel(modelServer),
  MODEL_TIMEOUT_MS,
);
