import type { EventCategory } from '@/lib/model/decoder';
import { asArray, asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { count, oneLine, roughDuration } from '@/lib/model/text';
import { titleOf } from './approval-details';
import { END_OF_REPLAY, requestNews, type TalosEvent } from './event';

type Meaning = [family: EventCategory, summary: (body: JsonRecord, event: TalosEvent) => string];

/** A headline, then whichever of the details are there. */
function say(headline: string, ...details: unknown[]): string {
  const known = details.filter((detail) => asNumber(detail) !== undefined || asString(detail));
  return known.length > 0 ? `${headline}: ${known.join(', ')}` : headline;
}

/** English for one of TALOS's words; a word that we do not know stays as it is. */
export function english(words: Record<string, string>, word: unknown): string | undefined {
  return typeof word === 'string' && Object.hasOwn(words, word) ? words[word] : asString(word);
}

export function changedFile(pointer: unknown): string | undefined {
  return asString(pointer)
    ?.match(/^\/file\/(.+)/s)?.[1]
    ?.replaceAll('~1', '/')
    .replaceAll('~0', '~');
}

export const MODES = { normale: 'normal mode', piano: 'plan mode' };

const delta = (body: JsonRecord): string =>
  JSON.stringify(asString(body.delta)?.slice(0, 200) ?? '');

/** Puts numbers in place of each `#`, or gives nothing if one of them is missing. */
function figures(phrase: string, ...amounts: unknown[]): string | undefined {
  if (amounts.some((amount) => asNumber(amount) === undefined)) return undefined;
  return phrase.replaceAll('#', () => String(amounts.shift()));
}

const exit = (code: unknown): string | undefined => figures('exit code #', code);
const resolved: Meaning = ['request', (_, event) => requestNews(event)?.decision ?? 'Resolved'];

function stateChange({ path, value }: JsonRecord): string {
  const { prompt_tokens: input, completion_tokens: output } = asRecord(value);
  if (path === '/usage')
    return say('Tokens this turn', figures('# in', input), figures('# out', output));
  if (path === '/recuperoCronologia') return 'History recovered';
  return changedFile(path) ? `Wrote ${changedFile(path)}` : say('State changed', path);
}

function compaction({ fase, compattato, tokenPrima, tokenDopo }: JsonRecord): string {
  if (fase === 'inizio') return 'Compacting the conversation';
  if (fase === 'annullata') return 'Compaction undone';
  if (compattato === false) return 'Compaction changed nothing';
  return figures('Compacted from # to # tokens', tokenPrima, tokenDopo) ?? 'Compacted';
}

function retry({ fase, tentativo, tentativiMassimi, attesaMs, httpStatus }: JsonRecord): string {
  if (fase === 'fine') return 'Provider retries ended';
  const wait =
    fase === 'attesa' && asNumber(attesaMs) ? `in ${roughDuration(Number(attesaMs))}` : undefined;
  const attempt = figures('attempt # of #', tentativo, tentativiMassimi);
  return say('Retrying the provider', attempt, wait, figures('after a #', httpStatus));
}

function plan(body: JsonRecord, event: TalosEvent): string {
  if (body.status === 'unavailable') return 'Plan too large to show';
  return say(
    requestNews(event)?.decision ?? 'Plan proposed',
    figures('revision #', body.revision),
    body.feedback,
  );
}

/** Every event that TALOS streams for a session. */
export const MEANINGS: ReadonlyMap<string, Meaning> = new Map(
  Object.entries<Meaning>({
    RunStarted: [
      'run',
      ({ contesto }) => say('Turn started', asRecord(contesto).progetto, asRecord(contesto).branch),
    ],
    RunFinished: ['run', ({ result }) => say('Turn finished', asRecord(result).detto)],
    RunError: [
      'run',
      ({ code, message }) => (code === 'fermato' ? 'Turn stopped' : say('Turn failed', message)),
    ],
    RunRedirectRequested: ['run', ({ testo }) => say('Redirect sent', testo)],
    RunRedirectApplied: ['run', ({ testo }) => say('Redirect reached the model', testo)],
    RunRedirectCancelled: ['run', () => 'Redirect withdrawn'],
    RunRedirectFailed: ['run', ({ message }) => say('Redirect failed', message)],
    QueuedMessageDelivered: ['run', ({ testo }) => say('Queued message reached the model', testo)],
    RuntimeFallback: [
      'run',
      ({ to, reason }) => say('Local model failed, carrying on in the cloud', to, reason),
    ],
    TextMessageStart: ['text', () => 'Message begins'],
    TextMessageContent: ['text', delta],
    TextMessageEnd: ['text', () => 'Message complete'],
    ReasoningMessageStart: ['reasoning', () => 'Reasoning begins'],
    ReasoningMessageContent: ['reasoning', delta],
    ReasoningMessageEnd: ['reasoning', () => 'Reasoning complete'],
    ToolCallStart: ['tool', ({ toolCallName }) => say('Tool called', toolCallName)],
    ToolCallArgs: ['tool', delta],
    ToolCallOutput: ['tool', delta],
    ToolCallResult: [
      'tool',
      (b) => say(b.isError ? 'Tool failed' : 'Tool result', exit(b.exitCode), b.content),
    ],
    ComandoUtenteIniziato: ['tool', ({ comando }) => say('Your command started', comando)],
    ComandoUtenteFinito: [
      'tool',
      ({ codice, errore }) => say('Your command ended', exit(codice), errore),
    ],
    HookInvoked: [
      'tool',
      ({ hookId, azione, esito }) => {
        const { consentito, motivo } = asRecord(esito);
        return say(consentito === false ? 'Hook blocked' : 'Hook allowed', hookId, azione, motivo);
      },
    ],
    StateDelta: [
      'state',
      (body) => asArray(body.delta).map(asRecord).map(stateChange).join('; ') || 'State unchanged',
    ],
    ArtifactCreated: ['state', ({ titolo }) => say('Artifact created', titolo)],
    WorkspaceChanged: [
      'state',
      ({ percorsi }) => say('Changed on disk', ...asArray(percorsi).slice(0, 20)),
    ],
    ApprovalRequested: [
      'request',
      ({ azione, rigiocoAttesa }) => {
        const action = asRecord(azione);
        return say(
          `${rigiocoAttesa ? 'Still asks' : 'Asks'} for approval`,
          titleOf(action),
          action.comando ?? action.percorso,
        );
      },
    ],
    ApprovalResolved: resolved,
    UserQuestionRequested: [
      'request',
      (b) => say('Asks', ...asArray(b.questions).map((q) => asRecord(q).question)),
    ],
    UserQuestionResolved: resolved,
    McpElicitationRequested: [
      'request',
      ({ server, message }) => say('An MCP server asks', server, message),
    ],
    McpElicitationResolved: resolved,

    'talos.plan': ['request', plan],
    'attesa-approvazione-silenzio': [
      'request',
      (b) => `Approval unanswered for ${roughDuration(asNumber(b.attesaMs) ?? 0)}`,
    ],
    'talos.agenti': [
      'custom',
      ({ reason, agent, operation }) =>
        say(
          `Sub-agent ${asString(reason) ?? 'changed'}`,
          asRecord(agent).taskCorto,
          asRecord(operation).label,
        ),
    ],
    'talos.agent-dialogue': [
      'custom',
      (b) =>
        say(`Question between agents ${asString(b.status) ?? 'changed'}`, b.answer ?? b.question),
    ],
    'talos.coda': [
      'custom',
      (b) => `${count(asArray(b.voci).length, 'message')} queued${b.inPausa ? ', paused' : ''}`,
    ],
    'talos.compattazione': ['custom', compaction],
    'talos.compattazione-progresso': [
      'custom',
      ({ fase }) =>
        say(
          'Compacting',
          english(
            { lettura: 'reading', riassunto: 'summarising', sostituzione: 'replacing' },
            fase,
          ),
        ),
    ],
    'talos.processo-sfondo': [
      'custom',
      (b) =>
        say(
          'Background process ended',
          english({ riuscito: 'succeeded', fallito: 'failed', terminato: 'killed' }, b.esito),
          exit(b.codice),
        ),
    ],
    'talos.impostazioni-sessione': [
      'custom',
      (b) => say('Settings changed', english(MODES, b.modalitaOperativa), b.permessi),
    ],
    'talos.richiesta-piano-fallita': [
      'custom',
      ({ message }) => say('Could not switch to plan mode', message),
    ],
    'talos.journal-riparato': [
      'custom',
      (b) => say('Journal repaired', `${count(asNumber(b.righeScartate) ?? 0, 'line')} dropped`),
    ],
    'talos.provider-retry': ['custom', retry],
    'talos.fornitore-a-valle': [
      'custom',
      ({ fornitore, modello }) => say('Served by', fornitore, modello),
    ],
    'avviso-fornitore': ['custom', ({ messaggio }) => say('Provider note', messaggio)],
    'cambio-fornitore': [
      'custom',
      ({ effettivo }) =>
        say(
          'Fell back to another provider',
          asRecord(effettivo).provider,
          asRecord(effettivo).model,
        ),
    ],
    'consumo-fornitore': [
      'custom',
      ({ model, usage }) => {
        const { prompt_tokens: input, completion_tokens: output, cost } = asRecord(usage);
        return say(
          'Provider call',
          model,
          figures('# tokens in', input),
          figures('# out', output),
          figures('$#', cost),
        );
      },
    ],
    [END_OF_REPLAY]: ['custom', () => 'End of the replay; what follows is live'],
  }),
);

export function summarise(event: TalosEvent): string {
  const summary = MEANINGS.get(event.type)?.[1](event.body, event);
  return oneLine(summary ?? (event.custom ? 'A custom event' : 'An unknown event'), 200);
}

/** Of a frame of a workflow run's stream. */
export function summariseRun(name: string, body: JsonRecord): string {
  if (name === 'run-error') return oneLine(say('Workflow stream failed', body.code));
  const progress = figures('# of # steps done', body.terminated, body.total);
  const resync = body.resync ? 'to be read again' : undefined;
  return oneLine(say(`Workflow ${asString(body.status) ?? 'changed'}`, progress, resync));
}
