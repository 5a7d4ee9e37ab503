import { randomUUID } from 'node:crypto';
import type { Route } from './answer-routes';
import { demand, isText, type Json, onlyKeys, Refusal } from './envelope';
import type { TalosSession } from './session';

const notReady = (reason: string): Refusal => new Refusal(409, 'SESSION_NOT_READY', reason);

function messageOf(body: Json): string {
  onlyKeys(body, 'messaggio');
  demand(isText(body.messaggio, 100_000));
  return body.messaggio;
}

function redirect(session: TalosSession, testo: string): Json {
  if (!session.running) throw notReady('not-running-cannot-redirect');
  const redirectId = randomUUID();
  session.emit({ type: 'RunRedirectRequested', redirectId, testo });
  session.stop('reindirizzamento');
  session.emit({ type: 'RunRedirectApplied', redirectId, testo });
  resume(session, testo);
  return { ok: true, redirectId };
}

function resume(session: TalosSession, text: string): Json {
  if (session.running) throw notReady('running-wait-resume');
  session.cancelWaits('nuovo-messaggio');
  session.begin(text);
  session.onMessage?.(text);
  return { sessionId: session.id };
}

function unqueue(session: TalosSession, body: Json): string | undefined {
  onlyKeys(body, 'id');
  const { voci } = session.queue;
  const index = voci.findLastIndex(({ id }) => (body.id ?? id) === id);
  const [removed] = index < 0 ? [] : voci.splice(index, 1);
  session.announceQueue();
  return removed?.testo;
}

/** A control of a sub-agent, which is valid in one state. */
function delegation(closedAs: string | null, act: (child: TalosSession) => void): Route {
  return (session, body) => {
    if (!session.isNewer) throw new Refusal(405, 'METHOD_NOT_ALLOWED');
    onlyKeys(body);
    if (!session.options.parent || session.state.motivoChiusura !== closedAs)
      throw new Refusal(409, 'DELEGATION_STATE_CONFLICT');
    act(session);
    return { ok: true };
  };
}

export const CONTROL_ROUTES: Record<string, Route> = {
  'delegation/pause': delegation(null, (child) => {
    child.cancelWaits('fermato');
    child.fail('Paused.', 'in-pausa');
  }),
  'delegation/resume': delegation('in-pausa', (child) => child.begin()),
  'delegation/retry': delegation('errore', (child) => child.begin()),
  stop(session, body) {
    onlyKeys(body, 'redirectId', ...(session.isNewer ? ['figlie'] : []));
    demand([undefined, 'tutte', 'nessuna'].includes(body.figlie as string));
    const below = body.figlie === 'tutte' ? session.descendants.filter((one) => one.running) : [];
    for (const each of [session, ...below]) each.stop();
    session.queue.inPausa = session.queue.voci.length > 0;
    session.announceQueue();
    return { stopped: true, figlieFermate: body.figlie ? below.length : undefined };
  },
  queue(session, body) {
    const testo = messageOf(body);
    if (!session.running)
      throw notReady(
        session.state.interrotta ? 'interrupted-by-restart-queue' : 'concluded-use-resume',
      );
    const posizione = session.queue.voci.push({ id: session.nextId('item'), testo, immagini: 0 });
    session.announceQueue();
    return { ok: true, posizione, coda: session.queue };
  },
  'queue/invia'(session, body) {
    demand(body.id);
    const text = unqueue(session, body);
    if (text === undefined) throw new Refusal(404, 'NOT_FOUND');
    const modo = session.running ? 'reindirizzato' : 'ripreso';
    (session.running ? redirect : resume)(session, text);
    return { ok: true, modo, coda: session.queue };
  },
  'queue/annulla': (session, body) => ({
    ok: true,
    rimosso: unqueue(session, body) !== undefined,
    coda: session.queue,
  }),
  redirect: (session, body) => redirect(session, messageOf(body)),
  resume: (session, body) => resume(session, messageOf(body)),
  settings(session, body) {
    onlyKeys(body, 'unisciPermessiPerAttrezzo', 'rispettaNega');
    session.state.permessiPerAttrezzo = {
      ...(session.state.permessiPerAttrezzo as Json),
      ...(body.unisciPermessiPerAttrezzo as Json),
    };
    return { updated: true };
  },
};
