import { asString, asTime } from '@/lib/model/json';
import type { Session, SessionState } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import { awaited, isRunning, type Row, type TalosApi } from './api';
import { ON_QUEUED, SEND, WHILE_RUNNING } from './commands';
import { activityOf, type Digest, lastSaid } from './digest';
import { usageOf } from './events/session-info';
import { MODES, translate } from './events/summaries';
import type { TrackedSession } from './tracked-session';

/** A failed local model gives an error just before the turn starts again in the cloud. */
const FALLBACK_GRACE_MS = 1_500;

function stateOf({ row, digest, ledger, live, erroredAt }: TrackedSession): SessionState {
  if (ledger.requests().length > 0) return 'waiting';
  if (row.interrotta === true) return 'interrupted';
  if (isRunning(row)) return live && digest.retrying ? 'retrying' : 'running';
  if (row.ultimoEsito !== 'errore') return 'finished';
  if (live && (digest.inTurn || digest.redirecting)) return 'running';
  // The list counts a stop as an error too, and only later releases say which it was.
  if (row.motivoChiusura ? row.motivoChiusura === 'fermata' : digest.stopped) return 'stopped';
  return erroredAt !== undefined && Date.now() - erroredAt < FALLBACK_GRACE_MS
    ? 'running'
    : 'failed';
}

/** The row decides, since a session without a stream may have run again since we heard of it. */
function failureOf(row: Row, { facts }: Digest): string | undefined {
  if (row.motivoChiusura === 'giri-finiti') return 'Reached the limit on steps';
  const failed =
    !isRunning(row) && row.ultimoEsito === 'errore' && row.motivoChiusura !== 'fermata';
  return failed ? facts?.Ended : undefined;
}

function factsOf({ row, digest }: TrackedSession): Session['facts'] {
  const facts = {
    Model: asString(row.modello),
    Mode: [translate(MODES, row.modalitaOperativa), asString(row.permessi)]
      .filter(Boolean)
      .join(', '),
    'Files changed': digest.files?.join(', '),
    Queue: digest.queuePaused && digest.queue?.length ? 'Paused' : undefined,
    ...digest.facts,
    Ended: failureOf(row, digest),
  };
  return Object.entries(facts).flatMap(([label, value]) => (value ? [{ label, value }] : []));
}

function commandsOf({ row }: TrackedSession): Session['commands'] {
  if (isRunning(row)) return WHILE_RUNNING;
  if (awaited(row).length === 0) return [SEND];
  return [{ ...SEND, consequence: 'Cancels the request that this session waits on.' }];
}

export function sessionView(session: TrackedSession, api: TalosApi, watchOnly: boolean): Session {
  const { id, row, digest, live } = session;
  // Without a stream, what the events said may have been overtaken since.
  const current = live || digest.saidAt === row.ultimaRispostaAlle;
  const usage =
    usageOf(row.usageSessione) ??
    usageOf(live ? digest.turnUsage : undefined) ??
    usageOf(row.usage);
  return {
    id,
    parentId: asString(row.padreId),
    title: oneLine(
      asString(row.nome) || asString(row.taskDelega) || asString(row.taskId) || id,
      200,
    ),
    project: asString(row.progetto) ?? digest.project,
    branch: digest.branch,
    state: stateOf(session),
    activity: live ? activityOf(digest) : undefined,
    lastMessage: current ? lastSaid(digest) : undefined,
    usage: usage && { ...usage, cost: usage.cost ?? (current ? digest.cost : undefined) },
    updatedAt: asTime(row.ultimaRispostaAlle ?? row.avviataAlle),
    heardAt: live ? digest.heardAt : undefined,
    // TALOS has no address for one session.
    url: new URL('/', api.url()).href,
    commands: watchOnly ? [] : commandsOf(session),
    queue: digest.queue?.map(({ id, text, own }) => ({
      id,
      text,
      commands: own && !watchOnly ? ON_QUEUED : [],
    })),
    facts: factsOf(session),
    artifacts: digest.artifacts?.map(({ id, title }) => ({ title, url: api.url('artifacts', id) })),
  };
}
