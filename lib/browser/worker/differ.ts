import { sameJson } from '@/lib/model/same-json';
import type { Patch } from '../protocol';

/** Turns each new list into what one page lacks. */
export class Differ<Item extends { key: string }> {
  #sent?: Map<string, Item>;

  next(items: Item[]): Patch<Item> {
    const before = this.#sent;
    const now = new Map(items.map((item) => [item.key, item]));
    this.#sent = now;
    return {
      reset: !before,
      put: items.filter((item) => !sameJson(before?.get(item.key), item)),
      remove: [...(before?.keys() ?? [])].filter((key) => !now.has(key)),
    };
  }

  /** Has the next patch hold this item, though it has not changed. */
  resend(key: string): void {
    const sent = this.#sent?.get(key);
    if (sent) this.#sent?.set(key, { key } as Item);
  }
}

export function isEmpty(patch: Patch<unknown> | undefined): boolean {
  return !patch || (!patch.reset && patch.put.length + patch.remove.length === 0);
}

/** The same change as patches that each put items of about `limit` in all, or one item. */
export function split<Item>(
  patch: Patch<Item>,
  sizeOf: (item: Item) => number,
  limit: number,
): Patch<Item>[] {
  let last: Patch<Item> = { ...patch, put: [] };
  const patches = [last];
  let total = 0;
  for (const item of patch.put) {
    const size = sizeOf(item);
    if (last.put.length > 0 && total + size > limit) {
      last = { reset: false, put: [], remove: [] };
      patches.push(last);
      total = 0;
    }
    last.put.push(item);
    total += size;
  }
  return patches;
}
