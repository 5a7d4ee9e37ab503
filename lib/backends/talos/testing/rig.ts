import { expect, onTestFinished, vi } from 'vitest';
import type { Json } from '@/e2e/servers/talos/envelope';
import type { TalosSession } from '@/e2e/servers/talos/session';
import { Rig } from '@/lib/inbox/testing/rig';
import type { Options } from '@/lib/model/connection';
import type { AgentRequest, Answer } from '@/lib/model/request';
import type { CommandCall, Session } from '@/lib/model/session';
import { STREAMS_PER_ORIGIN } from '@/lib/stream/slots';
import { fakeHost } from '../../testing/fake-host';
import { hangingUp } from '../../testing/hanging-up';
import { inProcess } from './in-process';

/** Long enough for a poll, and for whatever that poll sets off. */
const A_POLL_MS = 1_100;

export const pass = (ms = A_POLL_MS) => vi.advanceTimersByTimeAsync(ms);

/** The simulator on fake timers. The test fails if TALOS would have refused a request as wrong. */
function simulate() {
  vi.useFakeTimers();
  const { server, backend, connection, ...network } = inProcess();
  const fetch = hangingUp(network.fetch);
  const paths: string[] = [];
  onTestFinished(() => {
    vi.useRealTimers();
    expect(server.violations).toEqual([]);
  });
  const access = {
    fetch: ((url, init) => {
      paths.push(new URL(url).pathname);
      return fetch(url, init);
    }) satisfies typeof fetch,
    postFromTab: network.postFromTab(fetch),
  };
  const reads = (ending: string) => paths.filter((path) => path.endsWith(ending)).length;
  return { server, backend, url: connection.url, access, reads };
}

/** The whole background, watching one running session. A `crowded` one finds no stream free. */
export async function talosRig({ crowded = false, options = {} as Options } = {}) {
  const { server, backend, url, access, reads } = simulate();
  const session = server.start('Checkout');
  for (let n = 0; crowded && n < STREAMS_PER_ORIGIN; n++) server.start(`Other ${n}`);
  const alerts = { onFailure: true, onFinish: true };
  const rig = await new Rig({ backend, connection: { url, options }, alerts, ...access }).boot();
  await pass();
  expect(session.journal.outlets).toHaveLength(crowded || options.pollOnly ? 0 : 1);

  const cards = (): AgentRequest[] => rig.inbox.waiting().map(({ request }) => request);
  return {
    server,
    session,
    rig,
    reads,
    cards,
    /** Lets a poll pass, and gives the one card that then waits. */
    async card(): Promise<AgentRequest> {
      await pass();
      expect(cards()).toHaveLength(1);
      return cards()[0];
    },
    /** Picks a choice by its label, on the oldest card. */
    pick(label: string, more: Partial<Answer> = {}) {
      const [{ key, request }] = rig.inbox.waiting();
      const choice = request.choices.find((candidate) => candidate.label === label);
      if (!choice) throw new Error(`“${label}” is not on offer.`);
      return rig.inbox.answer(key, {
        choiceId: choice.id,
        alsoSettles: choice.alsoSettles,
        ...more,
      });
    },
    view: ({ id }: TalosSession = session): Session | undefined =>
      rig.inbox.sessions().find((entry) => entry.session.id === id)?.session,
    command: (commandId: string, more: Partial<CommandCall> = {}) =>
      rig.inbox.command(
        { connectionId: 'c1', sessionId: session.id },
        { commandId, attemptId: 'a', ...more },
      ),
    sent: (): [string, Json][] => server.accepted.map(({ route, body }) => [route, body]),
  };
}

/** A watcher alone, for tests of what reaches the log. */
export function loggingWatcher(options: Options = {}) {
  const { server, backend, url, access, reads } = simulate();
  const { host, logged } = fakeHost(backend, { url, options, ...access });
  return { server, logged, reads, watcher: backend.watch(host) };
}
