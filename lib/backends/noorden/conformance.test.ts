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
  const sessionId = server.addSession({ status: 'idle' });
  const isRunning = () => server.sessions.get(sessionId)?.status === 'running';
  return {
    conversation: {
      sessionId,
      isRunning,
      endTurn(text) {
        if (!isRunning()) server.emit(sessionId, { type: 'session.status_running' });
        server.emit(sessionId, { type: 'agent.message', content: [{ type: 'text', text }] });
        server.emit(sessionId, { type: 'session.status_idle' });
      },
      heard: () =>
        server.posted.flatMap((event) =>
          event.type === 'user.message' ? event.content[0].text : [],
        ),
      isStop: ({ body }) => body.includes('user.interrupt'),
    },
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

test.each<[string, (driver: Driver) => Partial<Driver>, string]>([
  [
    'reports success without sending',
    () => ({ respond: async () => ({ result: 'accepted' }) }),
    'an answer reported as done has a write behind it',
  ],
  [
    'posts twice',
    (driver) => {
      const respond = driver.respond.bind(driver);
      return { respond: (...args) => respond(...args).then(() => respond(...args)) };
    },
    'an answer or a stop is written once',
  ],
  [
    'sends a message under two ids',
    (driver) => {
      const command = driver.command.bind(driver);
      return {
        async command(id, call) {
          const delivery = await command(id, call);
          if (call.text && delivery.result === 'accepted')
            await command(id, { ...call, attemptId: call.text });
          return delivery;
        },
      };
    },
    'a message arrives once',
  ],
])('the suite fails for a driver that %s', async (_, spoil, promise) => {
  const connect: typeof noorden.connect = (context) => {
    const driver = noorden.connect(context);
    return Object.assign(driver, spoil(driver));
  };
  const broken = () => ({ ...createServer(), backend: { ...noorden, connect } });
  await expect(checkConformance(broken, 50, false)).rejects.toThrow(promise);
});
