import { titleOf } from '@/lib/cards/approval-card';
import type { EventCategory } from '@/lib/model/decoder';
import { asArray, asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { RESOLUTION_TEXT } from '@/lib/model/resolution';
import { count, oneLine, roughDuration } from '@/lib/model/text';
import { actionOf } from '../cards/approval';
import { END_OF_REPLAY, type TalosEvent } from './event';
import { requestEventOf } from './requests';
import { MODES, translate } from './words';

type EventType = [family: EventCategory, summary: (body: JsonRecord, event: TalosEvent) => string];

/** A headline, then whichever of the details are there. */
function line(headline: string, ...details: unknown[]): string {
  const known = details.filter((detail) => asNumber(detail) !== undefined || asString(detail));
  return known.length > 0 ? `${headline}: ${known.join(', ')}` : headline;
}

export function changedFile(pointer: unknown): string | undefined {
  return asString(pointer)
    ?.match(/^\/file\/(.+)/s)?.[1]
    ?.replaceAll('~1', '/')
    .replaceAll('~0', '~');
}

/** Why an approval ended without a plain answer. */
const REASONS = {
  fermato: 'the turn was stopped',
  'modificata-dalla-persona': 'edited and saved in TALOS',
  regola: 'automatically, by a rule',
  modalita: 'automatically, by the session’s mode',
  classificatore: 'automatically, by the classifier',
  'contratto-obiettivo': 'automatically, by the goal’s terms',
  'confutatore-sola-lettura': 'automatically, as the reviewer may only read',
  'nessuna-interfaccia': 'automatically, as nobody attends the session',
};

const ENDINGS = { fermato: 'Turn stopped', 'in-pausa': 'Turn paused' };

const delta = (body: JsonRecord): string =>
  JSON.stringify(asString(body.delta)?.slice(0, 200) ?? '');

/** Puts numbers in place of each `#`, or gives nothing if one of them is missing. */
function withNumbers(phrase: string, ...amounts: unknown[]): string | undefined {
  if (amounts.some((amount) => asNumber(amount) === undefined)) return undefined;
  return phrase.replaceAll('#', () => String(amounts.shift()));
}

const exit = (code: unknown): string | undefined => withNumbers('exit code #', code);

function resolutionText(event: TalosEvent): string | undefined {
  const resolution = requestEventOf(event)?.resolution;
  return resolution && RESOLUTION_TEXT[resolution];
}

const resolved: EventType = ['request', (_, event) => resolutionText(event) ?? 'Resolved'];

function stateChange({ path, value }: JsonRecord): string {
  const { prompt_tokens: input, completion_tokens: output } = asRecord(value);
  if (path === '/usage')
    return line('Tokens this turn', withNumbers('# in', input), withNumbers('# out', output));
  if (path === '/recuperoCronologia') return 'History recovered';
  return changedFile(path) ? `Wrote ${changedFile(path)}` : line('State changed', path);
}

function compaction({ fase, compattato, tokenPrima, tokenDopo }: JsonRecord): string {
  if (fase === 'inizio') return 'Compacting the conversation';
  if (fase === 'annullata') return 'Compaction undone';
  if (compattato === false) return 'Compaction changed nothing';
  return withNumbers('Compacted from # to # tokens', tokenPrima, tokenDopo) ?? 'Compacted';
}

function retry({ fase, tentativo, tentativiMassimi, attesaMs, httpStatus }: JsonRecord): string {
  if (fase === 'fine') return 'Provider retries ended';
  const wait =
    fase === 'attesa' && asNumber(attesaMs) ? `in ${roughDuration(Number(attesaMs))}` : undefined;
  const attempt = withNumbers('attempt # of #', tentativo, tentativiMassimi);
  return line('Retrying the provider', attempt, wait, withNumbers('after a #', httpStatus));
}

function plan(body: JsonRecord, event: TalosEvent): string {
  if (body.status === 'unavailable') return 'Plan too large to show';
  return line(
    resolutionText(event) ?? 'Plan proposed',
    withNumbers('revision #', body.revision),
    body.feedback,
  );
}

/** Every event that TALOS streams for a session. */
export const EVENT_TYPES: ReadonlyMap<string, EventType> = new Map(
  Object.entries<EventType>({
    RunStarted: [
      'run',
      ({ contesto }) =>
        line('Turn started', asRecord(contesto).progetto, asRecord(contesto).branch),
    ],
    RunFinished: ['run', ({ result }) => line('Turn finished', asRecord(result).detto)],
    RunError: [
      'run',
      ({ code, message }) =>
        code === 'fermato' || code === 'in-pausa' ? ENDINGS[code] : line('Turn failed', message),
    ],
    RunRedirectRequested: ['run', ({ testo }) => line('Redirect sent', testo)],
    RunRedirectApplied: ['run', ({ testo }) => line('Redirect reached the model', testo)],
    RunRedirectCancelled: ['run', () => 'Redirect withdrawn'],
    RunRedirectFailed: ['run', ({ message }) => line('Redirect failed', message)],
    QueuedMessageDelivered: ['run', ({ testo }) => line('Queued message reached the model', testo)],
    RuntimeFallback: [
      'run',
      ({ to, reason }) => line('Local model failed, carrying on in the cloud', to, reason),
    ],
    TextMessageStart: ['text', () => 'Message begins'],
    TextMessageContent: ['text', delta],
    TextMessageEnd: ['text', () => 'Message complete'],
    ReasoningMessageStart: ['reasoning', () => 'Reasoning begins'],
    ReasoningMessageContent: ['reasoning', delta],
    ReasoningMessageEnd: ['reasoning', () => 'Reasoning complete'],
    ToolCallStart: ['tool', ({ toolCallName }) => line('Tool called', toolCallName)],
    ToolCallArgs: ['tool', delta],
    ToolCallOutput: ['tool', delta],
    ToolCallResult: [
      'tool',
      (b) => line(b.isError ? 'Tool failed' : 'Tool result', exit(b.exitCode), b.content),
    ],
    ComandoUtenteIniziato: ['tool', ({ comando }) => line('Your command started', comando)],
    ComandoUtenteFinito: [
      'tool',
      ({ codice, errore }) => line('Your command ended', exit(codice), errore),
    ],
    HookInvoked: [
      'tool',
      ({ hookId, azione, esito }) => {
        const { consentito, motivo } = asRecord(esito);
        return line(consentito === false ? 'Hook blocked' : 'Hook allowed', hookId, azione, motivo);
      },
    ],
    StateDelta: [
      'state',
      (body) => asArray(body.delta).map(asRecord).map(stateChange).join('; ') || 'State unchanged',
    ],
    ArtifactCreated: ['state', ({ titolo }) => line('Artifact created', titolo)],
    WorkspaceChanged: [
      'state',
      ({ percorsi }) => line('Changed on disk', ...asArray(percorsi).slice(0, 20)),
    ],
    ApprovalRequested: [
      'request',
      ({ azione, rigiocoAttesa }) => {
        const action = asRecord(azione);
        return line(
          `${rigiocoAttesa ? 'Still asks' : 'Asks'} for approval`,
          titleOf(actionOf(action)[0]),
          action.comando ?? action.percorso,
        );
      },
    ],
    ApprovalResolved: [
      'request',
      ({ motivo }, event) => line(resolutionText(event) ?? 'Resolved', translate(REASONS, motivo)),
    ],
    UserQuestionRequested: [
      'request',
      (b) => line('Asks', ...asArray(b.questions).map((q) => asRecord(q).question)),
    ],
    UserQuestionResolved: resolved,
    McpElicitationRequested: [
      'request',
      ({ server, message }) => line('An MCP server asks', server, message),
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
        line(
          `Sub-agent ${asString(reason) ?? 'changed'}`,
          asRecord(agent).taskCorto,
          asRecord(operation).label,
        ),
    ],
    'talos.agent-dialogue': [
      'custom',
      (b) =>
        line(`Question between agents ${asString(b.status) ?? 'changed'}`, b.answer ?? b.question),
    ],
    'talos.coda': [
      'custom',
      (b) => `${count(asArray(b.voci).length, 'message')} queued${b.inPausa ? ', paused' : ''}`,
    ],
    'talos.compattazione': ['custom', compaction],
    'talos.compattazione-progresso': [
      'custom',
      ({ fase }) =>
        line(
          'Compacting',
          translate(
            { lettura: 'reading', riassunto: 'summarising', sostituzione: 'replacing' },
            fase,
          ),
        ),
    ],
    'talos.processo-sfondo': [
      'custom',
      (b) =>
        line(
          'Background process ended',
          translate({ riuscito: 'succeeded', fallito: 'failed', terminato: 'killed' }, b.esito),
          exit(b.codice),
        ),
    ],
    'talos.impostazioni-sessione': [
      'custom',
      (b) => line('Settings changed', translate(MODES, b.modalitaOperativa), b.permessi),
    ],
    'talos.richiesta-piano-fallita': [
      'custom',
      ({ message }) => line('Could not switch to plan mode', message),
    ],
    'talos.journal-riparato': [
      'custom',
      (b) => line('Journal repaired', `${count(asNumber(b.righeScartate) ?? 0, 'line')} dropped`),
    ],
    'talos.provider-retry': ['custom', retry],
    'talos.fornitore-a-valle': [
      'custom',
      ({ fornitore, modello }) => line('Served by', fornitore, modello),
    ],
    'avviso-fornitore': ['custom', ({ messaggio }) => line('Provider note', messaggio)],
    'cambio-fornitore': [
      'custom',
      ({ effettivo }) =>
        line(
          'Fell back to another provider',
          asRecord(effettivo).provider,
          asRecord(effettivo).model,
        ),
    ],
    'consumo-fornitore': [
      'custom',
      ({ model, usage }) => {
        const { prompt_tokens: input, completion_tokens: output, cost } = asRecord(usage);
        return line(
          'Provider call',
          model,
          withNumbers('# tokens in', input),
          withNumbers('# out', output),
          withNumbers('$#', cost),
        );
      },
    ],
    [END_OF_REPLAY]: ['custom', () => 'End of the replay; what follows is live'],
  }),
);

export function summarise(event: TalosEvent): string {
  const summary = EVENT_TYPES.get(event.type)?.[1](event.body, event);
  return oneLine(summary ?? (event.custom ? 'A custom event' : 'An unknown event'), 200);
}

/** Of a frame of a workflow run's stream. */
export function summariseRun(name: string, body: JsonRecord): string {
  if (name === 'run-error') return oneLine(line('Workflow stream failed', body.code));
  const progress = withNumbers('# of # steps done', body.terminated, body.total);
  const resync = body.resync ? 'to be read again' : undefined;
  return oneLine(line(`Workflow ${asString(body.status) ?? 'changed'}`, progress, resync));
}
