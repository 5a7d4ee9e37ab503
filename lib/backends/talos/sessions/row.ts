import { asNumber, asString, asTime, type JsonRecord } from '@/lib/model/json';
import { sameJson } from '@/lib/model/same-json';
import type { SessionInfo } from '@/lib/model/session';
import { count } from '@/lib/model/text';
import type { Kind } from '../events/event';
import { usageOf } from '../events/session-info';
import { MODES, translate } from '../events/words';

/** One session in TALOS's list. Older releases lack some flags, and a missing flag means no. */
export type Row = JsonRecord & { sessionId: string };

const FLAGS = [
  ['approval', 'inAttesaApprovazione'],
  ['question', 'inAttesaDomanda'],
  ['form', 'inAttesaRichiestaMcp'],
  ['plan', 'inAttesaPiano'],
] as const;

/** The fields that a session's description and commands are made from. */
const SHOWN_FIELDS = [
  ...['conclusa', 'interrotta', 'ultimoEsito', 'motivoChiusura', 'ultimaRispostaAlle'],
  ...['nome', 'taskDelega', 'progetto', 'modello', 'modalitaOperativa', 'permessi'],
  ...['discendentiAlLavoro', 'primoMessaggioAtteso', 'pienoTrattenuto'],
  ...['usage', 'usageSessione', ...FLAGS.map(([, flag]) => flag)],
];

export function looksSame(a: Row, b: Row): boolean {
  return SHOWN_FIELDS.every((field) => sameJson(a[field], b[field]));
}

export function flaggedKinds(row: Row): Kind[] {
  return FLAGS.filter(([, flag]) => row[flag] === true).map(([kind]) => kind);
}

export function isRunning(row: Row): boolean {
  return row.conclusa !== true && row.interrotta !== true && row.primoMessaggioAtteso !== true;
}

export function isRoot(row: Row): boolean {
  return !row.padreId && !row.passoWorkflow;
}

/** TALOS gives no version number. This field came before any of the newer keys that we send. */
export function isNewer(row: Row): boolean {
  return 'inAttesaApprovazioneDalle' in row;
}

export function workingSubAgents(row: Row): number {
  return asNumber(row.discendentiAlLavoro) ?? 0;
}

export function stateOf(row: Row): NonNullable<SessionInfo['state']> {
  if (row.primoMessaggioAtteso === true) return 'idle';
  if (row.interrotta === true) return 'interrupted';
  // The results of its sub-agents will wake it again.
  if (isRunning(row) || workingSubAgents(row) > 0) return 'running';
  if (row.motivoChiusura === 'in-pausa') return 'paused';
  if (row.ultimoEsito !== 'errore') return 'finished';
  // The list counts a stop as an error too. Where it gives no reason, the events tell them apart.
  return row.motivoChiusura === 'fermata' ? 'stopped' : 'failed';
}

/** Changes with each turn that ends, and with each message of a turn under way. */
export function progressOf(row: Row): string {
  return JSON.stringify([stateOf(row), row.ultimaRispostaAlle, row.usage]);
}

/** A compaction spends tokens too, so only a new reply makes another finished turn. */
function lastTurnOf(row: Row): string | undefined {
  const state = stateOf(row);
  if (state === 'running') return undefined;
  return state === 'finished' ? `finished ${row.ultimaRispostaAlle}` : progressOf(row);
}

export function describeRow(row: Row): SessionInfo {
  const subAgents = workingSubAgents(row);
  const mode = [translate(MODES, row.modalitaOperativa), asString(row.permessi)];
  return {
    parentId: asString(row.padreId),
    title: asString(row.nome) || asString(row.taskDelega),
    placeholderTitle: asString(row.taskId),
    project: asString(row.progetto),
    state: stateOf(row),
    lastTurn: lastTurnOf(row),
    activity:
      subAgents > 0 && !isRunning(row) ? `waiting for ${count(subAgents, 'sub-agent')}` : '',
    error: row.motivoChiusura === 'giri-finiti' ? 'Reached the limit on steps.' : undefined,
    usage: usageOf(row.usageSessione) ?? usageOf(row.usage),
    updatedAt: asTime(row.ultimaRispostaAlle ?? row.avviataAlle),
    model: asString(row.modello),
    facts: { Mode: mode.filter(Boolean).join(', ') },
  };
}
