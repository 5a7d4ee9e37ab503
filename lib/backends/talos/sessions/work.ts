import { asArray, asNumber, asRecord, asString, asTime, type JsonRecord } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import { parseJson } from '@/lib/model/text';
import { type CommandRun, overwritten, type TurnWork, turnWork } from '@/lib/model/turn-work';
import { ignoreNotFound, type TalosApi } from '../api';
import { readEvent, type TalosEvent } from '../events/event';
import { changedFile } from '../events/summaries';

async function eventsOf(api: TalosApi, sessionId: string): Promise<TalosEvent[]> {
  const recorded = (await api.export(sessionId).catch(ignoreNotFound)) ?? [];
  return recorded.flatMap((json) => readEvent(json) ?? []);
}

/** A run that a sub-agent's result began, or a fallback to another model, carries on the turn. */
function beginsTurn({ type, body }: TalosEvent, index: number, events: TalosEvent[]): boolean {
  const isFallback = events[index - 1]?.type === 'RuntimeFallback';
  return type === 'RunStarted' && !asRecord(body.input).origine && !isFallback;
}

function changeOf({ op, path: pointer, value, prima }: JsonRecord): FileChange | undefined {
  const path = changedFile(pointer);
  if (!path) return undefined;
  const [before, after] = [asString(prima), asString(value)];
  if (op === 'remove')
    return { type: 'change', path, before: before ?? '', after: '', action: 'delete' };
  if (after === undefined) return { type: 'patch', path, patch: 'This file is not text.\n' };
  if (before === undefined && op === 'replace') return overwritten(path, after);
  return { type: 'change', path, before: before ?? null, after };
}

function changesIn(events: TalosEvent[]): FileChange[] {
  return events
    .filter(({ type }) => type === 'StateDelta')
    .flatMap(({ body }) => asArray(body.delta).flatMap((one) => changeOf(asRecord(one)) ?? []));
}

/** A result need not name its command, and a call that was denied has a result too. */
function commandsIn(events: TalosEvent[]): CommandRun[] {
  const commands: CommandRun[] = [];
  const argumentsOf = new Map<unknown, string>();
  let wasDenied = false;
  for (const { type, body } of events) {
    const given = argumentsOf.get(body.toolCallId) ?? '';
    if (type === 'ToolCallArgs') argumentsOf.set(body.toolCallId, given + body.delta);
    if (type === 'ApprovalResolved') wasDenied = body.approvato !== true;
    if (type !== 'ToolCallResult') continue;
    const command = asString(body.comando ?? asRecord(parseJson(given)).comando);
    const failed = body.isError === true || Boolean(body.exitCode);
    if (command && (!wasDenied || 'exitCode' in body)) commands.push({ command, failed });
    wasDenied = false;
  }
  return commands;
}

/** What a session's latest turn did, by its recorded events and those of the sub-agents it started. */
export async function readWork(api: TalosApi, sessionId: string): Promise<TurnWork> {
  const [events, { rows }] = await Promise.all([eventsOf(api, sessionId), api.list()]);
  const start = Math.max(events.findLastIndex(beginsTurn), 0);
  const turn = events.slice(start);
  // A run has no time of its own. A later turn's sub-agents began after its first tool call.
  const isFirstTurn = !events.slice(0, start).some(beginsTurn);
  const firstCall = turn.find(({ type }) => type === 'ToolCallStart');
  const since = isFirstTurn ? 0 : (asNumber(firstCall?.body.avviatoA) ?? Infinity);
  const team = new Set([sessionId]);
  // The loop also visits the ids that it adds, and so finds sub-agents at any depth.
  for (const id of team) {
    for (const { padreId, avviataAlle, sessionId: child } of rows)
      if (padreId === id && (asTime(avviataAlle) ?? 0) >= since) team.add(child);
  }
  const records = [turn];
  for (const id of [...team].slice(1)) records.push(await eventsOf(api, id));
  return turnWork(records.flatMap(changesIn), records.flatMap(commandsIn));
}
