import type { SessionState } from '@/lib/model/session';
import type { Call } from './calls';
import { WITHDRAWN } from './ledger';
import type { Tracked } from './roster';
import type { Ending } from './turn';
import type { View } from './view';

// How a session moves on, in either engine.

export function setState(
  view: View,
  session: Tracked,
  state: SessionState,
  trouble?: string,
): void {
  Object.assign(session, { state, trouble, stateAt: view.ledger.now(), updatedAt: Date.now() });
}

/** No event closes the requests of a call or turn that was cut short. */
export function withdraw({ ledger }: View, session: Tracked, key?: string): void {
  session.endedAt = ledger.now();
  for (const { id, sessionId, call, rule, engine } of ledger.held()) {
    if (sessionId !== session.id || (key && call?.key !== key)) continue;
    if (rule && engine === 'v1') session.abandoned.add(rule.name);
    ledger.close(id, WITHDRAWN);
  }
  if (key) session.calls.delete(key);
  else session.calls.clear();
}

export function endTurn(view: View, session: Tracked, { state, trouble }: Ending): void {
  withdraw(view, session);
  setState(view, session, state, trouble);
}

export function takeCall({ ledger }: View, session: Tracked, key: string, call: Call): void {
  const before = session.calls.get(key);
  session.calls.set(key, { ...call, witnessed: before ? before.witnessed : !call.input });
  if (before?.input || !call.input) return;
  for (const { id, call: asking } of ledger.held()) {
    if (asking?.key === key && ledger.isOffered(id)) ledger.offer(id, call);
  }
}
