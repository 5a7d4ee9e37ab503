import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { Message } from './rpc';

/** Asks for a thread's latest turn with all of its items. */
export const LAST_TURN = { limit: 1, itemsView: 'full' };

/**
 * The turn on a page, as the notifications that a subscriber would have had. A thread goes idle a
 * moment before its turn's end is recorded, and until then the page calls the turn `interrupted`.
 */
export function notificationsOf(page: unknown): Message[] {
  const [found] = asArray(asRecord(page).data);
  if (!found) return [];
  const { items, ...turn } = asRecord(found);
  const ofItem = (item: JsonRecord): Message => ({
    method: item.status === 'inProgress' ? 'item/started' : 'item/completed',
    params: { turnId: turn.id, item },
  });
  return [
    { method: 'turn/started', params: { turn } },
    ...asArray(items).map(asRecord).map(ofItem),
    ...(turn.completedAt ? [{ method: 'turn/completed', params: { turn } }] : []),
  ];
}

/** Follows a thread's latest turn, of which both the stream and a page may tell. */
export class TurnTracker {
  /** The turn that is under way. */
  openId?: string;
  latestId?: string;
  private seen = new Set<string>();

  /** False for a repeat. */
  accept({ method, params }: Message): boolean {
    if (!/^(turn|item)\/(started|completed)$/.test(method)) return true;
    const id = asString(asRecord(params.turn ?? params.item).id);
    if (method.startsWith('turn/') && id !== this.latestId) {
      this.latestId = id;
      this.openId = id;
      this.seen = new Set();
    }
    const end = method.replace('started', 'completed');
    if (this.seen.has(`${method} ${id}`) || this.seen.has(`${end} ${id}`)) return false;
    this.seen.add(`${method} ${id}`);
    if (method === 'turn/completed') this.openId = undefined;
    return true;
  }
}
