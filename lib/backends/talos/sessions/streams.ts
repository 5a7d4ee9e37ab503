import type { DriverContext, StreamSpec } from '@/lib/engine/driver';
import type { TalosApi } from '../api';

/** Who gets one of the few streams. Lower goes first. */
export const PRIORITY = { watched: 0, unread: 1, firstRun: 2, running: 3, otherRuns: 4 };

const keyOf = (sessionId: string): string => `session ${sessionId}`;

export function isStreamed(context: DriverContext, sessionId: string): boolean {
  return context.isLive(keyOf(sessionId));
}

export function sessionStream(api: TalosApi, sessionId: string, priority: number): StreamSpec {
  return {
    key: keyOf(sessionId),
    origin: api.origin,
    sessionId,
    priority,
    replays: true,
    subscribe: (listener) => api.subscribe(['sessions', sessionId], listener, listener.afterSeq),
  };
}
