import { type Browser, browser } from 'wxt/browser';
import type { Audience, Companion } from '@/lib/inbox/companion';
import type { EndedTurn, SessionView, WaitingRequest } from '@/lib/model/inbox';
import { sameJson } from '@/lib/model/same-json';
import type { InboxUpdate, Interest } from '../protocol';
import { listed, MESSAGE_CHARACTERS, textLength } from './abridge';
import { Differ, isEmpty, split } from './differ';

type Port = Browser.runtime.Port;

/** Scripts that we inject into a server's tab share our id, so the URL is what counts. */
export function isOwnPage(sender: Port['sender']): boolean {
  return sender?.id === browser.runtime.id && !!sender.url?.startsWith(browser.runtime.getURL('/'));
}

interface Page {
  interest: Interest;
  waiting: Differ<WaitingRequest>;
  turns: Differ<EndedTurn>;
  sessions: Differ<SessionView>;
  status?: Pick<InboxUpdate, 'connections' | 'settingsProblem'>;
}

function newPage(interest: Interest): Page {
  return { interest, waiting: new Differ(), turns: new Differ(), sessions: new Differ() };
}

/** A port drops a message that is too large, so the requests may take several. */
function post(port: Port, update: InboxUpdate, wantsWhole: string[]): void {
  const put = update.waiting.put.map((item) => listed(item, wantsWhole.includes(item.key)));
  const patches = split({ ...update.waiting, put }, textLength, MESSAGE_CHARACTERS);
  try {
    for (const waiting of patches) port.postMessage({ ...update, waiting });
  } catch {
    // The page has just closed, and its port's disconnect event is on its way.
  }
}

/** The open pages, each kept up to date over its own port. */
export class Pages {
  readonly #pages = new Map<Port, Page>();
  #reveal?: string;

  /** The port's first message may come before the worker is ready, so listening cannot wait. */
  welcome(port: Port, ready: Promise<Companion>): void {
    port.onMessage.addListener(async (message: unknown) => {
      const companion = await ready;
      const interest = message as Interest;
      const page = this.#pages.get(port) ?? newPage(interest);
      for (const key of interest.wantsWhole)
        if (!page.interest.wantsWhole.includes(key)) page.waiting.resend(key);
      this.#pages.set(port, { ...page, interest });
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
      isLooking: interests.some(({ isLooking }) => isLooking),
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
    const turns = inbox.turns();
    for (const [port, page] of this.#pages) {
      const update: InboxUpdate = {
        ...status,
        waiting: page.waiting.next(waiting),
        turns: page.turns.next(turns),
        sessions: page.interest.wantsSessions ? page.sessions.next(inbox.sessions()) : undefined,
        reveal: page.interest.showsRequests ? this.#reveal : undefined,
      };
      if (update.reveal) this.#reveal = undefined;
      const same =
        sameJson(page.status, status) &&
        [update.waiting, update.turns, update.sessions].every(isEmpty);
      if (same && !update.reveal) continue;
      page.status = status;
      post(port, update, page.interest.wantsWhole);
    }
  }
}
