import { expect, test } from 'vitest';
import { NoordenSimulator } from '@/e2e/servers/noorden/simulator';
import type { Driver } from '@/lib/engine/driver';
import { type ConformanceServer, checkConformance, testConformance } from '../testing/conformance';
import { fetchFrom } from '../testing/network';
import { noorden } from '.';
import { url } from './testing/noorden-rig';

function createServer(): ConformanceServer {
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
    fetch: fetchFrom(server),
    ask(pick) {
      const id = ids[pick % ids.length];
      const kind = Math.floor(pick / ids.length) % 5;
      if (kind < 2) server.askCustomTool(id, kind ? 'quote' : 'ask_person', { pick });
      else
        server.askConfirmation(
          id,
          'bash',
          { command: 'make' },
          { marked: pick % 2 === 0, mcp: kind === 4 },
        );
    },
    answerElsewhere({ sessionId, id }, yes) {
      const session = server.sessions.get(sessionId);
      if (yes) server.answerElsewhere(sessionId, id);
      // A custom tool cannot be refused, only interrupted.
      else if (session?.pending.get(id) === 'agent.custom_tool_use') server.interrupt(sessionId);
      else session?.accept({ type: 'user.tool_confirmation', toolUseId: id, decision: 'deny' });
    },
    stop: (pick) => server.interrupt(ids[pick % ids.length]),
    dropStreams: () => server.dropStreams(),
    // The log outlives a restart, so a client sees only its streams end and a spell of refusals.
    restart() {
      server.dropStreams();
      server.rateLimit(2);
    },
    waiting: () => server.waiting(),
    readAnswer({ url, body }) {
      const [{ toolUseId: id, decision }] = body.events;
      return { sessionId: url.pathname.split('/')[3], id, yes: decision !== 'deny' };
    },
  };
}

testConformance('Noorden', createServer);

test.each<[string, (respond: Driver['respond']) => Driver['respond'], RegExp]>([
  [
    'reports success without sending',
    () => async () => ({ result: 'accepted' }),
    /reported as done|, here” for/,
  ],
  [
    'posts twice',
    (respond) =>
      (...args) =>
        respond(...args).then(() => respond(...args)),
    /writes for one gesture/,
  ],
])('the suite fails for a driver that %s', async (_, spoil, reason) => {
  const connect: typeof noorden.connect = (context) => {
    const driver = noorden.connect(context);
    return Object.assign(driver, { respond: spoil(driver.respond.bind(driver)) });
  };
  const broken = () => ({ ...createServer(), backend: { ...noorden, connect } });
  await expect(checkConformance(broken, 50, false)).rejects.toThrow(reason);
});
