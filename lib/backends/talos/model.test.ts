import { expect, test } from 'vitest';
import { WIRE } from '@/e2e/servers/talos/waits';
import { checkModel, MODEL_TIMEOUT_MS, type ModelServer } from '@/lib/inbox/testing/model';
import { inProcess } from './testing/in-process';

function modelServer(): ModelServer {
  const { server, ...access } = inProcess();
  const sessions = Array.from({ length: 6 }, (_, index) => server.start(`Session ${index}`));
  sessions.push(server.start('Child', { parent: sessions[0] }));
  const waits = () =>
    sessions.flatMap((session) => [...session.waits.values()].map((wait) => ({ session, wait })));
  return {
    ...access,
    ask(pick) {
      const session = sessions[pick % sessions.length];
      if (session.waits.size > 0) return;
      const kind = Math.floor(pick / 7) % 5;
      if (kind === 0) session.question({ id: 'q', question: 'Which?' });
      else if (kind === 1)
        session.elicit({ message: 'Details?', requestedSchema: { properties: {} } });
      else if (kind === 2 && !session.options.parent) session.plan(`Plan ${pick}`);
      else session.approval(`make ${pick}`);
    },
    answerElsewhere(pick) {
      const chosen = waits()[pick % waits().length];
      chosen?.session.settle(chosen.wait, WIRE[chosen.wait.kind].cut('fermato'));
    },
    stop: (pick) => sessions[pick % sessions.length].stop(),
    dropStreams: () => server.streams.map((stream) => stream.close()),
    restart: () => server.restart(),
    waiting: () => waits().map(({ session, wait }) => ({ sessionId: session.id, id: wait.id })),
    received: () =>
      server.accepted.map(({ sessionId, body }) => ({
        sessionId,
        id: String(body.requestId),
        yes: Boolean(
          body.approvato ||
            body.answers ||
            body.action === 'accept' ||
            body.decisione === 'procedi-con-conferma',
        ),
      })),
    close: () => expect(server.violations).toEqual([]),
  };
}

test(
  'the inbox follows TALOS through random faults',
  () => checkModel(modelServer),
  MODEL_TIMEOUT_MS,
);
