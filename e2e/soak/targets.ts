import type { Subject } from '../bench/subject';
import { startHook } from '../servers/claude-code/hook';
import { OpenCodeStandIn } from '../servers/opencode/stand-in';
import { OpenCode2Simulator } from '../servers/opencode-2/simulator';
import { RelayClient } from '../servers/relay/client';
import { Home } from '../servers/relay/home';
import { serve } from '../servers/serve';
import type { StoredConnection } from '../support/extension';
import { RELEASE_NAME } from '../support/requests';
import { startNoorden } from '../support/servers';

export const SESSIONS = 50;

export interface Pending {
  sessionId: string;
  id: string;
}

/** One backend's server, with `SESSIONS` sessions. */
export interface Target {
  connection: StoredConnection;
  /** `die` is a number below 100 to choose the kind of request by. */
  ask(session: number, die: number): unknown;
  waiting(): Pending[] | Promise<Pending[]>;
  settleElsewhere(request: Pending): unknown;
  /** Breaks every connection. Absent where the server is another process. */
  cut?(): void;
  close(): unknown;
}

const times = <Value>(make: (title: string, index: number) => Value): Value[] =>
  Array.from({ length: SESSIONS }, (_, index) => make(`Agent ${index}`, index));

async function talos({ talos: server }: Subject): Promise<Target> {
  const sessions = times((title) => server.start(title));
  return {
    connection: server.connection,
    ask(index, die) {
      const session = sessions[index];
      session.say('Some work came before this request.');
      if (die < 70) return session.approval('make');
      return die < 90
        ? session.question(RELEASE_NAME)
        : session.plan(`Plan ${session.nextId('plan')}`);
    },
    waiting: () =>
      sessions.flatMap(({ id: sessionId, waits }) =>
        [...waits.values()].map(({ id }) => ({ sessionId, id })),
      ),
    settleElsewhere: ({ sessionId }) =>
      sessions.find(({ id }) => id === sessionId)?.cancelWaits('fermato'),
    cut: server.cut,
    close() {},
  };
}

async function noorden(): Promise<Target> {
  const server = await startNoorden();
  const ids = times((title) => server.addSession({ title }));
  return {
    connection: { ...server.connection, options: { alwaysTools: 'quote' } },
    ask: (index, die) =>
      die < 70
        ? server.askConfirmation(ids[index], 'bash', { command: 'make' })
        : server.askCustomTool(ids[index], 'quote'),
    waiting: () => server.waiting(),
    settleElsewhere: ({ sessionId, id }) => server.answerElsewhere(sessionId, id),
    cut: server.cut,
    close: server.close,
  };
}

async function opencode1(): Promise<Target> {
  const server = new OpenCodeStandIn();
  const { url, cut, close } = await serve(server);
  const sessions = times((title, index) => server.create(title, `/srv/${index % 5}`));
  const waits = () => sessions.flatMap((session) => session.waits);
  return {
    connection: { id: 'code', kind: 'opencode', name: 'Code', url, secret: server.password },
    ask: (index, die) =>
      die < 70 ? sessions[index].bash('make') : sessions[index].question('Which?'),
    waiting: () => waits().map(({ session, id }) => ({ sessionId: session.id, id })),
    settleElsewhere({ id }) {
      const asked = waits().find((each) => each.id === id);
      asked?.session.reply(asked, 'reject');
    },
    cut,
    close,
  };
}

async function opencode2(): Promise<Target> {
  const server = new OpenCode2Simulator();
  const { url, cut, close } = await serve(server);
  const sessions = times((title, index) => server.create(title, `/srv/${index % 5}`));
  return {
    connection: { id: 'code', kind: 'opencode', name: 'Code', url, secret: server.auth.password },
    ask: (index, die) =>
      die < 70 ? sessions[index].shell('make') : sessions[index].question('Which?', 'This'),
    waiting: () => server.waiting().map(({ info }) => ({ sessionId: info.sessionID, id: info.id })),
    settleElsewhere: ({ sessionId }) => sessions.find(({ id }) => id === sessionId)?.interrupt(),
    cut,
    close,
  };
}

/** The real relay, with real hook processes. A second paired client stands for "elsewhere". */
async function relay(): Promise<Target> {
  const home = new Home();
  const { url, token } = await RelayClient.pair(await home.setUp());
  const other = await RelayClient.pair(await home.pairingLink());
  let asked = 0;
  return {
    connection: { id: 'relay', kind: 'relay', name: 'Relay', url, secret: token },
    async ask(index) {
      const before = (await other.requests()).length;
      void startHook(home, {
        session_id: `session-${index}`,
        tool_name: 'Bash',
        tool_input: { command: `make ${++asked}` },
      });
      await other.expectRequests(...Array(before + 1).fill({}));
    },
    waiting: () => other.requests(),
    settleElsewhere: async ({ id }) =>
      other.answer(
        (await other.requests()).find((request) => request.id === id),
        'Allow once',
      ),
    close: () => home.close(),
  };
}

export const TARGETS = { talos, noorden, opencode1, opencode2, relay };
