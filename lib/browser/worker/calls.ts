import { backends } from '@/lib/backends';
import type { Companion } from '@/lib/inbox/companion';
import { problemOf } from '@/lib/stream/server-error';
import type { BackgroundCall, BackgroundCalls } from '../background-calls';
import { sendTestNotification } from './notifications';
import { findOffers } from './offers';
import { pair } from './pairing';
import { resolveStored } from './start-companion';

function callsOn(companion: Companion): BackgroundCalls {
  const { inbox } = companion;
  return {
    answer: (key, answer) => companion.answer(key, answer),
    reply: (key, text) => companion.reply(key, text),
    readWork: (key) => inbox.readWork(key),
    goToTerminal: (session) => inbox.goToTerminal(session),
    command: (session, call) => companion.command(session, call),
    markRead: async (keys) => inbox.markRead(keys),
    dismissTurn: async (key) => inbox.dismissTurn(key),
    refresh: async () => inbox.refresh(),
    findOffers: () =>
      findOffers(
        backends,
        inbox.connections().map(({ url }) => url),
      ),
    sendTestNotification,
    pair,
    async testConnection(connection, secret) {
      const resolved = await resolveStored(connection, secret);
      if (resolved.problem) return resolved.problem;
      const access = { ...resolved, fetch: fetch.bind(undefined) };
      return resolved.backend.test(access).then(() => null, problemOf);
    },
  };
}

export function handleCall(companion: Companion, { name, args }: BackgroundCall): Promise<unknown> {
  return Reflect.apply(callsOn(companion)[name], undefined, args);
}
