import type { Json } from './envelope';
import { isHidden } from './journal';
import type { TalosSession } from './session';

/** A session as the list gives it. */
export function rowOf(session: TalosSession): Json {
  const { parent, project = 'storefront' } = session.options;
  const approval = session.waits.get('approval');
  return {
    sessionId: session.id,
    nome: parent ? null : session.title,
    taskDelega: parent ? session.title : null,
    progetto: project,
    padreId: parent?.id ?? null,
    profonditaDelega: session.ancestors.length,
    inAttesaApprovazione: Boolean(approval),
    inAttesaApprovazioneDaMs: approval ? Date.now() - approval.since : null,
    inAttesaDomanda: session.waits.has('question'),
    inAttesaRichiestaMcp: session.waits.has('elicitation'),
    inAttesaPiano: session.waits.has('plan'),
    permessi: 'On request',
    modalitaOperativa: session.waits.has('plan') ? 'piano' : 'normale',
    modello: 'demo-model',
    ...(session.isNewer && {
      inAttesaApprovazioneDalle: approval?.since ?? null,
      discendentiAlLavoro: session.descendants.filter(({ running }) => running).length || undefined,
    }),
    ...session.state,
  };
}

/** An approval hides a question, and plans and elicitations never show here. */
export function pendingOf(session: TalosSession, showsHidden = true): Json | null {
  const wait = session.waits.get('approval') ?? session.waits.get('question');
  if (!wait || (isHidden(wait.asked) && !showsHidden)) return null;
  const { id: requestId, asked, since } = wait;
  return wait.kind === 'approval'
    ? {
        tipo: 'approvazione',
        requestId,
        azione: asked.azione,
        inAttesaDa: new Date(since).toISOString(),
      }
    : { tipo: 'domanda', requestId, questions: asked.questions };
}
