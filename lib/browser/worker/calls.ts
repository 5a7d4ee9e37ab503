import { backends } from '@/lib/backends';
import type { Companion } from '@/lib/inbox/companion';
import type { BackgroundCall, BackgroundCalls } from '../background-calls';
import { sendTestNotification } from './notifications';
import { findOffers } from './offers';
import { resolveStored } from './start-companion';

function callsOn({ inbox }: Companion): BackgroundCalls {
  return {
    answer: (key, answer) => inbox.answer(key, answer),
    command: (session, call) => inbox.command(session, call),
    markRead: async (keys) => inbox.markRead(keys),
    refresh: async () => inbox.refresh(),
    findOffers: () =>
      findOffers(
        backends,
        inbox.connections().map(({ url }) => url),
      ),
    sendTestNotification,
    async testConnection(connection, secret) {
      const resolved = await resolveStored(connection, secret);
      return resolved.problem ?? (await resolved.backend.test({ ...resolved, fetch })) ?? null;
    },
  };
}

export function handleCall(companion: Companion, { name, args }: BackgroundCall): Promise<unknown> {
  return Reflect.apply(callsOn(companion)[name], undefined, args);
}
