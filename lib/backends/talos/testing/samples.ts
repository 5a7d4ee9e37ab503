import type { EventCategory } from '@/lib/model/decoder';

type Sample = [type: string, fields: object, summary: string];

const requestId = 'r1';

/** One of every event in TALOS's reference, by family. A lower-case type is a CUSTOM name. */
export const SAMPLES: Record<EventCategory, Sample[]> = {
  run: [
    ['RunStarted', { contesto: { progetto: 'shop', branch: 'main' } }, 'Turn started: shop, main'],
    ['RunFinished', { result: { detto: 'All\ndone' } }, 'Turn finished: All done'],
    ['RunError', { message: 'No credit' }, 'Turn failed: No credit'],
    ['RunError', { message: 'Fermato', code: 'fermato' }, 'Turn stopped'],
    ['RunRedirectRequested', { testo: 'Left' }, 'Redirect sent: Left'],
    ['RunRedirectApplied', { testo: 'Left' }, 'Redirect reached the model: Left'],
    ['RunRedirectCancelled', {}, 'Redirect withdrawn'],
    ['RunRedirectFailed', { message: 'Late' }, 'Redirect failed: Late'],
    ['QueuedMessageDelivered', { testo: 'Next' }, 'Queued message reached the model: Next'],
    ['RuntimeFallback', { to: 'acme' }, 'Local model failed, carrying on in the cloud: acme'],
  ],
  text: [
    ['TextMessageStart', {}, 'Message begins'],
    ['TextMessageContent', { delta: 'a\n' }, '"a\\n"'],
    ['TextMessageEnd', {}, 'Message complete'],
  ],
  reasoning: [
    ['ReasoningMessageStart', {}, 'Reasoning begins'],
    ['ReasoningMessageContent', { delta: 'Hm' }, '"Hm"'],
    ['ReasoningMessageEnd', {}, 'Reasoning complete'],
  ],
  tool: [
    ['ToolCallStart', { toolCallName: 'shell' }, 'Tool called: shell'],
    ['ToolCallArgs', { delta: '{' }, '"{"'],
    ['ToolCallOutput', { delta: '50%' }, '"50%"'],
    ['ToolCallResult', { content: 'ok', exitCode: 0 }, 'Tool result: exit code 0, ok'],
    ['ComandoUtenteIniziato', { comando: 'ls' }, 'Your command started: ls'],
    ['ComandoUtenteFinito', { codice: 2 }, 'Your command ended: exit code 2'],
    ['HookInvoked', { hookId: 'h', esito: { consentito: false } }, 'Hook blocked: h'],
  ],
  state: [
    [
      'StateDelta',
      { delta: [{ path: '/usage', value: { prompt_tokens: 9, completion_tokens: 1 } }] },
      'Tokens this turn: 9 in, 1 out',
    ],
    ['StateDelta', { delta: [{ path: '/file/a/b.ts' }] }, 'Wrote a/b.ts'],
    ['StateDelta', { delta: [{ path: '/recuperoCronologia' }] }, 'History recovered'],
    ['ArtifactCreated', { titolo: 'Chart' }, 'Artifact created: Chart'],
    ['WorkspaceChanged', { percorsi: ['a', 'b'] }, 'Changed on disk: a, b'],
  ],
  request: [
    [
      'ApprovalRequested',
      { requestId, azione: { tipo: 'shell', comando: 'ls' } },
      'Asks for approval: Run a command, ls',
    ],
    ['ApprovalResolved', { requestId, approvato: true }, 'Allowed'],
    ['UserQuestionRequested', { requestId, questions: [{ question: 'Why?' }] }, 'Asks: Why?'],
    ['UserQuestionResolved', { requestId, status: 'expired' }, 'Expired'],
    ['McpElicitationRequested', { server: 'db', message: 'Who?' }, 'An MCP server asks: db, Who?'],
    ['McpElicitationResolved', { requestId, action: 'decline' }, 'Declined'],
    ['talos.plan', { requestId, status: 'proposed', revision: 2 }, 'Plan proposed: revision 2'],
    ['talos.plan', { requestId, status: 'approved' }, 'Plan approved'],
    ['talos.plan', { status: 'unavailable' }, 'Plan too large to show'],
    ['attesa-approvazione-silenzio', { attesaMs: 45_000 }, 'Approval unanswered for 45 s'],
  ],
  custom: [
    [
      'talos.agenti',
      { reason: 'updated', agent: { taskCorto: 'Lint' } },
      'Sub-agent updated: Lint',
    ],
    ['talos.coda', { voci: [{}], inPausa: true }, '1 message queued, paused'],
    ['talos.compattazione', { tokenPrima: 90, tokenDopo: 9 }, 'Compacted from 90 to 9 tokens'],
    ['talos.compattazione', { fase: 'fine', tokenDopo: 9 }, 'Compacted'],
    ['talos.compattazione-progresso', { fase: 'lettura' }, 'Compacting: reading'],
    ['talos.processo-sfondo', { esito: 'terminato' }, 'Background process ended: killed'],
    [
      'talos.agent-dialogue',
      { requestId, status: 'requested', question: 'Ready?' },
      'Question between agents requested: Ready?',
    ],
    ['talos.impostazioni-sessione', { modalitaOperativa: 'piano' }, 'Settings changed: plan mode'],
    ['talos.richiesta-piano-fallita', { message: 'Late' }, 'Could not switch to plan mode: Late'],
    ['talos.journal-riparato', { righeScartate: 2 }, 'Journal repaired: 2 lines dropped'],
    [
      'talos.provider-retry',
      { fase: 'attesa', tentativo: 1, tentativiMassimi: 3, attesaMs: 2000, httpStatus: 429 },
      'Retrying the provider: attempt 1 of 3, in 2 s, after a 429',
    ],
    ['talos.fornitore-a-valle', { fornitore: 'acme', modello: 'm' }, 'Served by: acme, m'],
    ['avviso-fornitore', { messaggio: 'Slow' }, 'Provider note: Slow'],
    ['cambio-fornitore', { effettivo: { provider: 'b' } }, 'Fell back to another provider: b'],
    [
      'consumo-fornitore',
      { model: 'm', usage: { prompt_tokens: 9, completion_tokens: 0, cost: 0 } },
      'Provider call: m, 9 tokens in, 0 out, $0',
    ],
    ['talos.fine-rigiocata', {}, 'End of the replay; what follows is live'],
  ],
};
