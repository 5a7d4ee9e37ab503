import * as v from 'valibot';
import { asRecord } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import { type CommandRun, type TurnWork, turnWork } from '@/lib/model/turn-work';
import { ChangesSchema, fileChanges } from '@/lib/records/codex/items';
import { namedFrom } from '../../core/workspace';
import type { FactOf } from '../state/fact';
import type { Item } from '../wire';
import { factOfRow, findRollout, rowsBefore } from './files';

type ItemEnd = FactOf<'item'>;

/** What an item changed on disk. An edit that was denied or failed changed nothing. */
export function appliedChanges({ status, changes }: Item): FileChange[] {
  return status === 'completed' && v.is(ChangesSchema, changes) ? fileChanges(changes) : [];
}

function commandsOf({ command, status, exitCode, source }: Item): CommandRun[] {
  if (!command || status === 'declined' || source === 'userShell') return [];
  return [{ command, failed: status === 'failed' || Boolean(exitCode) }];
}

/** The turn's own items, last first. One that ended late stands among a later turn's rows. */
async function ownItems(path: string, turnId: string): Promise<ItemEnd[]> {
  const items: ItemEnd[] = [];
  for await (const row of rowsBefore(path, [turnId])) {
    const fact = factOfRow(row);
    if (fact?.type === 'turn-started' && fact.turnId === turnId) break;
    if (fact?.type === 'item' && fact.turnId === turnId) items.push(fact);
  }
  return items;
}

/** The items of a sub-agent's turns that a turn of its root led to, last first. */
async function delegatedItems(path: string, rootTurnId: string): Promise<ItemEnd[]> {
  const items: ItemEnd[] = [];
  const turnIds = new Set<string>();
  for await (const row of rowsBefore(path, ['"item_completed"', rootTurnId])) {
    const fact = factOfRow(row);
    if (fact?.type === 'item') items.push(fact);
    const isLedTo = asRecord(row.payload).root_turn_id === rootTurnId;
    if (fact?.type === 'turn-started' && isLedTo) turnIds.add(fact.turnId);
  }
  // A sub-agent that was forked begins with a copy of its parent's turns.
  return items.filter(({ turnId }) => turnId !== rootTurnId && turnIds.has(turnId));
}

function subAgentsOf(items: ItemEnd[]): string[] {
  return items.flatMap(({ item }) => item.agentThreadId ?? item.receiverThreadIds ?? []);
}

/** Nothing if the rollout has no item of the turn, as in a session that an older Codex began. */
export async function readWork(
  { profile, path, project }: { profile: string; path: string; project: string },
  turnId: string,
): Promise<TurnWork | undefined> {
  let ends = await ownItems(path, turnId);
  if (ends.length === 0) return undefined;
  const subAgents = new Set(subAgentsOf(ends));
  for (const threadId of subAgents) {
    const subPath = findRollout(profile, threadId);
    const delegated = subPath ? await delegatedItems(subPath, turnId) : [];
    for (const id of subAgentsOf(delegated)) subAgents.add(id);
    ends = ends.concat(delegated);
  }
  const items = ends
    .reverse()
    .sort((a, b) => a.at - b.at)
    .map(({ item }) => item);
  return turnWork(namedFrom(project, items.flatMap(appliedChanges)), items.flatMap(commandsOf));
}
