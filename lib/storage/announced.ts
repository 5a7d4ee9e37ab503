import * as v from 'valibot';
import { browser } from 'wxt/browser';

const KEY = 'announced';
const MAX_IDS = 500;

const AnnouncedSchema = v.object({ version: v.literal(1), ids: v.array(v.string()) });

/** Runs `announce` unless it has succeeded for this id before, in any run of the browser. */
export async function announceOnce(id: string, announce: () => Promise<void>): Promise<void> {
  const { [KEY]: stored } = await browser.storage.local.get(KEY);
  const ids = v.is(AnnouncedSchema, stored) ? stored.ids : [];
  if (ids.includes(id)) return;
  await announce();
  await browser.storage.local.set({ [KEY]: { version: 1, ids: [...ids, id].slice(-MAX_IDS) } });
}
