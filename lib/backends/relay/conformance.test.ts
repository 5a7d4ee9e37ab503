import { testConformance } from '@/lib/backends/testing/conformance';
import { InProcessRelay } from './testing/in-process';

const SOCKET_LAGS = [0, 0, 1, 80, 0, 10, 700];

testConformance('The relay', () => {
  let messages = 0;
  const server = new InProcessRelay(() => SOCKET_LAGS[messages++ % SOCKET_LAGS.length]);
  const sessionIds = new Map<string, string>();
  const { backend, connection, secret, fetch } = server;
  return {
    ...{ backend, connection, secret, fetch },
    ask(pick) {
      server.ask(pick);
      for (const { id, sessionId } of server.hub.requests.list()) sessionIds.set(id, sessionId);
    },
    answerElsewhere: ({ id }, yes) => server.hub.requests.confirm(id, yes ? 'allowed' : 'denied'),
    stop: (pick) => server.hub.removeSession(`session-${pick % 6}`),
    dropStreams: () => server.dropStreams(),
    restart: () => server.restart(),
    waiting: () => server.hub.requests.list(),
    readAnswer({ url, body }) {
      const id = /^\/v1\/requests\/(.+)\/answer$/.exec(url.pathname)?.[1];
      if (!id) return undefined;
      return { id, sessionId: sessionIds.get(id) ?? '', yes: body.choiceId === 'allow' };
    },
  };
});
