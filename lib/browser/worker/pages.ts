import { type Browser, browser } from 'wxt/browser';
import type { Audience, Companion } from '@/lib/inbox/companion';
import type { SessionView, WaitingRequest } from '@/lib/model/inbox';
import { sameJson } from '@/lib/model/same-json';
import type { InboxUpdate, Interest, Patch } from '../protocol';

type Port = Browser.runtime.Port;

/** Scripts that we inject into a server's tab share our id, so the URL is what counts. */
export function isOwnPage(sender: Port['sender']): boolean {
  return sender?.id === browser.runtime.id && !!sender.url?.startsWith(browser.runtime.getURL('/'));
}

/** Turns each new list into what one page lacks. */
class Differ<Item extends { key: string }> {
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
}

function isEmpty(patch: Patch<unknown> | undefined): boolean {
  return !patch || (!patch.reset && patch.put.length + patch.remove.length === 0);
}

interface Page {
  interest: Interest;
  waiting: Differ<WaitingRequest>;
  sessions: Differ<SessionView>;
  status?: Pick<InboxUpdate, 'connections' | 'settingsProblem'>;
}

/** The open pages, each kept up to date over its own port. */
export class Pages {
  readonly #pages = new Map<Port, Page>();
  #reveal?: string;

  /** The port's first message may come before the worker is ready, so listening cannot wait. */
  welcome(port: Port, ready: Promise<Companion>): void {
    port.onMessage.addListener(async (message: unknown) => {
      const companion = await ready;
      const page = this.#pages.get(port) ?? { waiting: new Differ(), sessions: new Differ() };
      this.#pages.set(port, { ...page, interest: message as Interest });
      this.publish(companion);
      companion.setAudience(this.audience());
    });
    port.onDisconnect.addListener(async () => {
      const companion = await ready;
      this.#pages.delete(port);
      companion.setAudience(this.audience());
    });
  }

  audience(): Audience {
    const interests = [...this.#pages.values()].map(({ interest }) => interest);
    return {
      present: interests.length > 0,
      seesRequests: interests.some(({ showsRequests }) => showsRequests),
      inspecting: interests.flatMap(({ inspecting }) => inspecting),
    };
  }

  /** Has the next inbox that is in view go to this request. */
  reveal(key: string | undefined): void {
    this.#reveal = key;
  }

  publish({ inbox, settingsProblem }: Companion): void {
    if (this.#pages.size === 0) return;
    const status = { connections: inbox.connections(), settingsProblem };
    const waiting = inbox.waiting();
    for (const [port, page] of this.#pages) {
      const update: InboxUpdate = {
        ...status,
        waiting: page.waiting.next(waiting),
        sessions: page.interest.wantsSessions ? page.sessions.next(inbox.sessions()) : undefined,
        reveal: page.interest.showsRequests ? this.#reveal : undefined,
      };
      if (update.reveal) this.#reveal = undefined;
      const same =
        sameJson(page.status, status) && isEmpty(update.waiting) && isEmpty(update.sessions);
      if (same && !update.reveal) continue;
      page.status = status;
      try {
        port.postMessage(update);
      } catch {
        // The page has just closed, and its port's disconnect event is on its way.
      }
    }
  }
}
