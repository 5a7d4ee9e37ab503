import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { browser } from 'wxt/browser';
import { call } from '@/lib/browser/page/inbox-client';
import { liveSettings } from '@/lib/browser/page/live-settings';
import type { Options } from '@/lib/model/connection';
import type { Offer } from '@/lib/model/inbox';
import { distinctName, newConnection } from '@/lib/storage/connections';
import { changeSettings } from './change-settings';

/** Servers whose own page is open in a tab, to connect to in one click. */
export function Offers(): JSX.Element {
  const [offers, setOffers] = useState<Offer[]>([]);
  const connected = liveSettings.value?.settings.connections.map(({ url }) => url) ?? [];

  useEffect(() => {
    const look = (): void => void call('findOffers').then(setOffers);
    const onTab = (_id: number, { status }: { status?: string }): void => {
      if (status === 'complete') look();
    };
    look();
    browser.tabs.onUpdated.addListener(onTab);
    return () => browser.tabs.onUpdated.removeListener(onTab);
  }, [connected.length]);

  function connect({ kind, label, url }: Offer, options: Options): void {
    void changeSettings(({ connections }) => {
      if (connections.some((other) => other.url === url)) return;
      const name = distinctName(label, url, connections);
      connections.push(newConnection({ kind, name, url, options }));
    });
  }

  return (
    <>
      {offers
        .filter(({ url }) => !connected.includes(url))
        .map((offer) => (
          <section key={offer.url} class="box stack" aria-label={`${offer.label} at ${offer.url}`}>
            <p>
              <b>{offer.label} is open in a tab</b>, at {offer.url}.
            </p>
            <p class="hint">{offer.disclosure}</p>
            <div class="row">
              {offer.choices.map(({ label, options }, index) => (
                <button
                  key={label}
                  type="button"
                  class={index === 0 ? 'primary' : undefined}
                  onClick={() => connect(offer, options)}
                >
                  {label}
                </button>
              ))}
            </div>
          </section>
        ))}
    </>
  );
}
