import type { Form, Permission, Wait } from '@/e2e/servers/opencode-2/session';
import { OpenCode2Simulator } from '@/e2e/servers/opencode-2/simulator';
import { type ConformanceServer, testConformance } from '@/lib/backends/testing/conformance';
import { fetchFrom } from '@/lib/backends/testing/network';
import { opencode } from '..';
import { ADDRESS } from './testing/simulated';
import { ownerOf } from './wire';

const ANSWER_PATH = /^\/api\/session\/([^/]+)\/(?:permission|form)\/([^/]+)/;

function createServer(): ConformanceServer {
  const server = new OpenCode2Simulator();
  const parent = server.create('Parent');
  server.create('Child', parent.directory, parent);
  server.create('Below', `${parent.directory}/api`);
  const talker = server.create('Talker');
  const sessionAt = (pick: number) =>
    server.sessions.filter((each) => each !== talker)[pick % server.sessions.length];
  return {
    conversation: {
      sessionId: talker.id,
      isRunning: () => talker.isRunning,
      endTurn: (said) => talker.finish(said),
      heard: () => [
        ...talker.messages.flatMap(({ type, text }) => (type === 'user' ? String(text) : [])),
        ...talker.inbox.map(({ payload }) => payload.text),
      ],
      isStop: ({ url }) => url.pathname.endsWith(`${talker.id}/interrupt`),
    },
    backend: opencode,
    connection: { url: ADDRESS },
    secret: server.auth.password,
    fetch: fetchFrom(server),
    ask(pick) {
      const session = sessionAt(pick) ?? server.create('New', `/srv/${pick % 3}`);
      const kind = Math.floor(pick / 7) % 5;
      if (kind === 0) return session.question('Which?', 'This');
      if (kind === 1) return session.write(`${pick}.txt`, 'text');
      if (kind > 2) return session.shell(`cd src && make ${pick}`);
      session.call('execute', { code: 'await tools.shop.order()' });
      return server.elicit(session.directory, 'Confirm', [{ key: 'name', type: 'string' }]);
    },
    answerElsewhere({ id }, yes) {
      const wait = server.waiting().find(({ info }) => info.id === id);
      if (id.startsWith('per')) server.reply(wait as Wait<Permission>, yes ? 'once' : 'reject');
      else server.settle(wait as Wait<Form>, yes ? { other: 'Elsewhere' } : undefined);
    },
    stop(pick) {
      const session = sessionAt(pick);
      if (session && pick > 800) server.delete(session);
      else session?.interrupt();
    },
    dropStreams: () => server.dropStreams(),
    restart: () => server.restart(),
    waiting: () =>
      server.waiting().map(({ info, directory }) => ({
        id: info.id,
        sessionId: ownerOf(info.sessionID, directory),
      })),
    readAnswer({ url, method, body }) {
      const [, owner, id] = ANSWER_PATH.exec(url.pathname) ?? [];
      if (!id) return undefined;
      const yes = method === 'POST' && body.decision !== 'reject';
      return {
        id,
        sessionId: ownerOf(owner, url.searchParams.get('location[directory]') ?? ''),
        yes,
      };
    },
  };
}

testConformance('OpenCode 2', createServer);
