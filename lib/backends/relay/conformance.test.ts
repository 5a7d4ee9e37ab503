import { testConformance } from '@/lib/backends/testing/conformance';
import type { Step } from '@/lib/model/decoder';
import type { RelaySession } from '@/lib/protocol/relay';
import { InProcessRelay } from './testing/in-process';

const SOCKET_LAGS = [0, 0, 1, 80, 0, 10, 700];

/** An agent with one session, which a restarted relay finds as it was. */
function talkerOn(server: InProcessRelay) {
  const sessionId = 'talker';
  const heard: string[] = [];
  let turns = 0;
  const isRunning = () => server.hub.session(sessionId)?.state === 'running';
  const tell = (step: Step) =>
    server.hub.publish(sessionId, { type: 'step', family: 'run', summary: '', steps: [step] });
  const begin = () => isRunning() || tell({ kind: 'turn', id: `t${++turns}`, action: 'start' });
  const end = (ending: Step['ending']) =>
    isRunning() && tell({ kind: 'turn', id: `t${turns}`, action: 'end', ending });
  const join = (known?: RelaySession) =>
    server.hub.addSession(
      { ...known, id: sessionId },
      {
        stop: async () => void end('stopped'),
        async message(text) {
          heard.push(text);
          begin();
          tell({ kind: 'message', id: text, action: 'whole', label: 'user', text });
        },
      },
    );
  join();
  return {
    restart() {
      const known = server.hub.session(sessionId);
      server.restart();
      join(known);
    },
    conversation: {
      sessionId,
      isRunning,
      endTurn(text: string) {
        begin();
        tell({ kind: 'message', id: text, action: 'whole', label: 'assistant', text });
        end('finished');
      },
      heard: () => heard,
      isStop: ({ body }: { body: string }) => body.includes('"stop"'),
    },
  };
}

testConformance('The relay', () => {
  let messages = 0;
  const server = new InProcessRelay(() => SOCKET_LAGS[messages++ % SOCKET_LAGS.length]);
  const sessionIds = new Map<string, string>();
  const { backend, connection, secret, fetch } = server;
  return {
    ...{ backend, connection, secret, fetch },
    ...talkerOn(server),
    ask(pick) {
      server.ask(pick);
      for (const { id, sessionId } of server.hub.requests.list()) sessionIds.set(id, sessionId);
    },
    answerElsewhere: ({ id }, yes) => server.hub.requests.confirm(id, yes ? 'allowed' : 'denied'),
    stop: (pick) => server.hub.removeSession(`session-${pick % 6}`),
    dropStreams: () => server.dropStreams(),
    waiting: () => server.hub.requests.list(),
    readAnswer({ url, body }) {
      const id = /^\/v1\/requests\/(.+)\/answer$/.exec(url.pathname)?.[1];
      if (!id) return undefined;
      return { id, sessionId: sessionIds.get(id) ?? '', yes: body.choiceId === 'allow' };
    },
  };
});
