import { browser } from 'wxt/browser';
import type { Backend } from '@/lib/engine/driver';
import type { Offer } from '@/lib/model/inbox';
import { inject, takesScripts } from './inject';

const LOOK_MS = 1_000;
const LOCAL_PAGES = ['http://127.0.0.1/*', 'http://localhost/*'];

/** Servers on this machine whose own page is open in a tab, and that are not connected yet. */
export async function findOffers(
  backends: ReadonlyMap<string, Backend>,
  connected: string[],
): Promise<Offer[]> {
  const tabs = (await browser.tabs.query({ url: LOCAL_PAGES })).filter(takesScripts);
  const offers = new Map<string, Offer>();
  const looks = [...backends].flatMap(([kind, { manifest }]) =>
    tabs.map(async (tab) => {
      const url = new URL(tab.url).origin;
      if (!manifest.tab || connected.includes(url)) return;
      const { selector, disclosure, choices } = manifest.tab;
      if (
        await inject(
          tab.id,
          LOOK_MS,
          (marker) => document.documentElement.matches(marker),
          selector,
        )
      ) {
        offers.set(url, { kind, label: manifest.label, url, disclosure, choices });
      }
    }),
  );
  await Promise.all(looks);
  return [...offers.values()].sort((a, b) => a.url.localeCompare(b.url));
}
