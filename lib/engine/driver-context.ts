import type { EngineDeps } from './deps';
import type { Access, DriverContext } from './driver';
import type { ServerState } from './server-state';
import type { Streams } from './transport/streams';

/** The parts of a context that live only as long as one driver. */
type Own = Omit<Access, 'fetch'> &
  Pick<DriverContext, 'signal' | 'checkpoint' | 'replay' | 'post'> & { streams: Streams };

/** What the engine lends to a driver. It can read the server's state here, and change none of it. */
export function driverContext(
  state: ServerState,
  deps: EngineDeps,
  { streams, ...own }: Own,
): DriverContext {
  const { requests, sessions } = state;
  return {
    ...own,
    fetch: state.rateLimit.guard(deps.fetch),
    requests: (sessionId) =>
      (sessionId === undefined ? requests.all() : requests.inSession(sessionId)).map(
        ({ request }) => request,
      ),
    session: (sessionId) => state.summaryOf(sessionId, streams.hears(sessionId)),
    cursor: (sessionId) => sessions.cursorOf(sessionId),
    isLive: (key) => streams.isLive(key),
    watched: () => state.watched,
    saveSecret: (secret) => deps.saveSecret(state.connectionId, secret),
  };
}
