import { asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { isActive } from '@/lib/model/session';
import { askOf, type Place } from './asks';
import { decisionOf } from './decisions';
import { type Envelope, REQUEST_EVENT } from './envelope';
import { takeFirstEngine } from './first-engine';
import { withdraw } from './progress';
import { takeSecondEngine } from './second-engine';
import type { View } from './view';

/** Offers a request at once only if its call is known to run: a stopped turn can still ask. */
function takeAsk(view: View, properties: JsonRecord, place: Place): boolean {
  const ask = askOf(properties, place);
  const session = view.roster.sessions.get(ask.sessionId);
  const call = session?.calls.get(ask.call?.key ?? '');
  const isLive = !session || (isActive(session.state) && (!ask.call || call !== undefined));
  view.ledger.hold(ask);
  if (isLive) view.ledger.offer(ask.id, call);
  // Only the list can tell whether "always" is safe after all.
  return (
    isLive && !session?.abandoned.has(asString(properties.permission ?? properties.action) ?? '')
  );
}

/** Applies one event. Returns false if only a check can tell what is true now. */
export function takeEvent(view: View, event: Envelope): boolean {
  const { roster, ledger } = view;
  const { type, properties, sessionId, directory = '' } = event;
  if (type === 'vcs.branch.updated') roster.branches.set(directory, asString(properties.branch));
  if (type === 'server.instance.disposed' || type === 'global.disposed') return false;

  const isNew = sessionId !== undefined && !roster.sessions.has(sessionId);
  const session = sessionId === undefined ? undefined : roster.track(sessionId, directory);
  if (session) session.heardAt = Date.now();

  const [, asking, v2, verb] = REQUEST_EVENT.exec(type) ?? [];
  if (verb === 'asked') {
    const place = { engine: v2 ? 'v2' : 'v1', type: asking, directory } as Place;
    return takeAsk(view, properties, place);
  }
  if (verb) {
    const id = String(properties.requestID);
    const call = session?.calls.get(ledger.held().find((ask) => ask.id === id)?.call?.key ?? '');
    if (call) call.witnessed = true;
    ledger.close(id, decisionOf(event));
  } else if (!session) {
    return true;
  } else if (type === 'session.deleted') {
    withdraw(view, session);
    roster.sessions.delete(session.id);
  } else if (type === 'session.created' || type === 'session.updated') {
    roster.learn(asRecord(properties.info));
    if (type === 'session.created') session.abandoned.clear();
    if (isNew) session.stateAt = ledger.now();
    return roster.branches.has(session.directory) || !isNew;
  } else if (type.startsWith('session.next.')) {
    takeSecondEngine(view, session, event);
  } else {
    takeFirstEngine(view, session, event);
  }
  return !isNew || type === 'session.deleted';
}
