import { dangersOf } from '@/lib/cards/shell/dangers';
import type { WaitingRequest } from '@/lib/model/inbox';
import type { AgentRequest } from '@/lib/model/request';

/** A command is parsed once, although its card is listed again at every change. */
const known = new WeakMap<AgentRequest['details'], string[]>();

export function withDangers(waiting: WaitingRequest): WaitingRequest {
  const { request } = waiting;
  const dangers = known.get(request.details) ?? dangersOf(request);
  known.set(request.details, dangers);
  return dangers.length > 0 ? { ...waiting, dangers } : waiting;
}
