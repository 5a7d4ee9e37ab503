import { expect } from 'vitest';
import { VERSIONS, type Version } from '@/e2e/servers/talos/envelope';
import type { TalosSession } from '@/e2e/servers/talos/session';
import { TalosSimulator } from '@/e2e/servers/talos/simulator';
import type { WaitKind } from '@/e2e/servers/talos/waits';
import { type ConformanceServer, testConformance } from '../testing/conformance';
import { talos } from '.';
import { ADDRESS, signedIn } from './testing/setup';

const ASKS: [WaitKind, (session: TalosSession, pick: number) => unknown][] = [
  [
    'approval',
    (session, pick) =>
      session.approval({
        tipo: 'shell',
        comando: `make ${pick}`,
        semprePersona: session.isNewer && pick % 3 === 0,
      }),
  ],
  ['question', (session) => session.question({ id: 'q', question: 'Which?' })],
  ['elicitation', (session) => session.elicit({ message: 'Details?', requestedSchema: {} })],
  ['plan', (session, pick) => session.options.parent ?? session.plan(`Plan ${pick}`)],
];

const OUTCOMES: Record<WaitKind, (yes: boolean) => Record<string, unknown>> = {
  approval: (approvato) => ({ approvato }),
  question: (yes) => (yes ? { status: 'answered', answers: { q: 'Any' } } : { status: 'skipped' }),
  elicitation: (yes) => ({ action: yes ? 'accept' : 'decline' }),
  plan: (yes) =>
    yes
      ? { status: 'approved', decisione: 'procedi-con-conferma' }
      : { status: 'changes-requested', decisione: 'continua-a-pianificare' },
};

function createServer(version: Version): ConformanceServer {
  const server = new TalosSimulator(version);
  const sessions = Array.from({ length: 6 }, (_, index) => server.start(`Session ${index}`));
  sessions.push(server.start('Child', { parent: sessions[0] }));
  const waits = () =>
    sessions.flatMap((session) => [...session.waits.values()].map((wait) => ({ session, wait })));
  const talker = server.start('Talker');
  const heard: string[] = [];
  talker.finish();
  talker.onMessage = (text) => heard.push(text);
  return {
    conversation: {
      sessionId: talker.id,
      isRunning: () => talker.running,
      endTurn(said) {
        if (!talker.running) talker.begin('Go on');
        talker.say(said);
        while (talker.running) talker.finish(said);
      },
      heard: () => [...heard, ...talker.queue.voci.map(({ testo }) => testo)],
      isStop: ({ url }) => url.pathname.endsWith(`${talker.id}/stop`),
    },
    backend: talos,
    connection: { url: ADDRESS },
    fetch: signedIn(server),
    ask(pick) {
      const session = sessions[pick % sessions.length];
      const first = Math.floor(pick / sessions.length);
      const free = ASKS.filter(([kind]) => !session.waits.has(kind));
      free[first % free.length]?.[1](session, pick);
    },
    answerElsewhere({ id }, yes) {
      const found = waits().find(({ wait }) => wait.id === id);
      found?.session.settle(found.wait, OUTCOMES[found.wait.kind](yes));
    },
    stop: (pick) => sessions[pick % sessions.length].stop(),
    dropStreams: () => server.streams.map((stream) => stream.close()),
    restart: () => server.restart(),
    waiting: () => waits().map(({ session, wait }) => ({ sessionId: session.id, id: wait.id })),
    readAnswer: ({ url, body }) => ({
      sessionId: url.pathname.split('/')[4],
      id: body.requestId,
      yes: Boolean(
        body.approvato ||
          body.answers ||
          body.action === 'accept' ||
          body.decisione === 'procedi-con-conferma',
      ),
    }),
    close: () => expect(server.violations).toEqual([]),
  };
}

for (const version of VERSIONS) testConformance(`TALOS ${version}`, () => createServer(version));
