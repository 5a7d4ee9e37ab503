import { backends } from '@/lib/backends';
import type { Companion } from '@/lib/inbox/companion';
import { sendTestNotification } from './notifications';
import { findOffers } from './offers';
import type { Call, Calls } from './protocol';
import { prepareConnection } from './start-companion';

function callsOn({ inbox }: Companion): Calls {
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
      const prepared = await prepareConnection(connection, secret);
      return prepared.problem ?? (await prepared.backend.test({ ...prepared, fetch })) ?? null;
    },
  };
}

export function handleCall(companion: Companion, { name, args }: Call): Promise<unknown> {
  return Reflect.apply(callsOn(companion)[name], undefined, args);
}
