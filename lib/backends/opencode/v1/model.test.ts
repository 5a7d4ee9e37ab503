import { test } from 'vitest';
import { checkModel, MODEL_TIMEOUT_MS, type ModelServer } from '@/lib/inbox/testing/model';
import { inProcess } from './testing/in-process';

function modelServer(): ModelServer {
  const { server, ...access } = inProcess();
  const parent = server.create('Parent');
  server.create('Child', parent.directory, parent);
  server.create('Below', `${parent.directory}/api`);
  const sessions = () => server.sessions.filter(({ deleted }) => !deleted);
  const waits = () => sessions().flatMap((session) => session.waits);
  return {
    ...access,
    ask(pick) {
      const session =
        sessions()[pick % (sessions().length + 1)] ?? server.create('New', `/srv/${pick % 3}`);
      const kind = Math.floor(pick / 7) % 3;
      if (kind === 0) session.question('Which?');
      else if (kind === 1) session.write(`${pick}.txt`, 'text');
      else session.bash(`make ${pick}`);
    },
    answerElsewhere(pick) {
      const asked = waits()[pick % waits().length];
      asked?.session.reply(asked, pick % 5 < 3 ? 'once' : 'reject');
    },
    stop(pick) {
      const session = sessions()[pick % sessions().length];
      if (pick > 800) session?.delete();
      else if (session) server.abort(session);
    },
    dropStreams: () => server.dropStreams(),
    restart: () => server.restart(),
    waiting: () => waits().map(({ session, id }) => ({ sessionId: session.id, id })),
    received: () =>
      server.accepted.map(({ asked: { session, id }, reply }) => ({
        sessionId: session.id,
        id,
        yes: reply !== 'reject',
      })),
  };
}

test(
  'the inbox follows OpenCode through random faults',
  () => checkModel(modelServer),
  MODEL_TIMEOUT_MS,
);
