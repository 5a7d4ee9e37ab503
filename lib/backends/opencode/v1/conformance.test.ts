import { OpenCodeStandIn } from '@/e2e/servers/opencode/stand-in';
import type { Asked } from '@/e2e/servers/opencode/stand-in-session';
import { type ConformanceServer, testConformance } from '../../testing/conformance';
import { accessTo } from './testing/simulated';

const refOf = ({ session, id }: Asked) => ({ sessionId: session.id, id });

function conformanceServer(): ConformanceServer {
  const server = new OpenCodeStandIn();
  const parent = server.create('Parent');
  server.create('Child', parent.directory, parent);
  server.create('Below', `${parent.directory}/api`);
  const talker = server.create('Talker');
  const sessions = () => server.sessions.filter((each) => !each.deleted && each !== talker);
  const waits = () => sessions().flatMap((session) => session.waits);
  const sessionIds = new Map<string, string>();
  return {
    ...accessTo(server),
    conversation: {
      sessionId: talker.id,
      isRunning: () => talker.busy,
      isStopping: () => talker.isCleaningUp,
      endTurn(said) {
        if (!talker.busy) talker.prompt('Go on');
        talker.finish(said);
      },
      heard: () =>
        talker.messages.flatMap(({ parts }) => String(parts[0]?.text).match(/^Message.*/) ?? []),
      isStop: ({ url }) => url.pathname.endsWith(`${talker.id}/abort`),
    },
    ask(pick) {
      const session =
        sessions()[pick % (sessions().length + 1)] ?? server.create('New', `/srv/${pick % 3}`);
      const asked = [
        () => session.question('Which?'),
        () => session.write(`${pick}.txt`, 'text'),
        () => session.bash(`make ${pick}`),
      ][Math.floor(pick / 7) % 3]();
      sessionIds.set(asked.id, session.id);
    },
    answerElsewhere({ id }, yes) {
      const asked = waits().find((each) => each.id === id);
      asked?.session.reply(asked, yes ? 'once' : 'reject');
    },
    stop(pick) {
      const session = sessions()[pick % sessions().length];
      if (pick > 800) session?.delete();
      else if (session) server.abort(session);
    },
    dropStreams: () => server.dropStreams(),
    restart: () => server.restart(),
    waiting: () => waits().map(refOf),
    abandoned: () =>
      server.sessions
        .flatMap(({ listed }) => listed.filter(({ abandoned }) => abandoned))
        .map(refOf),
    readAnswer({ url, body }) {
      const [, , id, verb] = url.pathname.split('/');
      const sessionId = sessionIds.get(id);
      return sessionId ? { sessionId, id, yes: (body.reply ?? verb) !== 'reject' } : undefined;
    },
  };
}

testConformance('OpenCode 1', conformanceServer);
