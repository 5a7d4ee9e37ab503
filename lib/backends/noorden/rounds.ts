import { ServerError } from '@/lib/stream/server-error';
import { backoff } from '@/lib/stream/timing';
import { fewAtOnce } from '../few-at-once';
import type { Feed } from './feed';
import { isAtWork } from './session-view';

/** Histories read in one check: those known to have news, and those that only may have. */
const MAX_READS = 40;
const MAX_GUESSES = { awake: 4, dormant: 20 };
/** A session is read again after a tenth of the time that it has rested, within these bounds. */
const REREAD_MS = { min: 1_000, max: 20_000 };
/** This many sessions failing in one check is the server's fault, not theirs. */
const MAX_FAILURES = 3;

interface Setback {
  error: unknown;
  failures: number;
  retryAt: number;
}

function hasNews(feed: Feed): boolean {
  // Nothing can wait in a session that ended before we first saw it.
  if (feed.isTerminated && feed.readAt === 0) return false;
  return feed.behind || feed.outdated;
}

/** A list of statuses hides a session that ran and stopped between two checks, so all get a turn. */
function rereadAfterMs(feed: Feed, now: number): number {
  if (feed.streaming) return REREAD_MS.max;
  if (isAtWork(feed)) return REREAD_MS.min;
  if (feed.isTerminated || feed.listed.revision) return Number.POSITIVE_INFINITY;
  return Math.min(REREAD_MS.max, REREAD_MS.min + (now - feed.activeAt) / 10);
}

function concernsOneSession(error: unknown): boolean {
  return error instanceof ServerError && ![undefined, 401, 429].includes(error.status);
}

/** Chooses the histories that a check reads, so that one bad session does not hold up the rest. */
export class Rounds {
  /** Whether the last round left news unread. */
  hasBacklog = false;
  readonly #setbacks = new WeakMap<Feed, Setback>();

  constructor(private readonly read: (feed: Feed) => Promise<void>) {}

  /** Rejects if the whole server fails. Else resolves to the error of an unreadable session, if any. */
  async make(feeds: Feed[], isDormant: boolean): Promise<unknown> {
    const now = Date.now();
    const ready = feeds.filter((feed) => (this.#setbacks.get(feed)?.retryAt ?? 0) <= now);
    const news = ready.filter(hasNews).sort((a, b) => Number(isAtWork(b)) - Number(isAtWork(a)));
    const guesses = ready
      .filter((feed) => !hasNews(feed))
      .map((feed) => ({ feed, lateness: (now - feed.readAt) / rereadAfterMs(feed, now) }))
      .filter(({ lateness }) => lateness >= 1)
      .sort((a, b) => b.lateness - a.lateness)
      .slice(0, isDormant ? MAX_GUESSES.dormant : MAX_GUESSES.awake)
      .map(({ feed }) => feed);
    this.hasBacklog = news.length > MAX_READS;

    let failed = 0;
    await fewAtOnce([...news.slice(0, MAX_READS), ...guesses], async (feed) => {
      try {
        await this.read(feed);
        this.#setbacks.delete(feed);
      } catch (error) {
        if (!concernsOneSession(error)) throw error;
        const failures = (this.#setbacks.get(feed)?.failures ?? 0) + 1;
        this.#setbacks.set(feed, { error, failures, retryAt: Date.now() + backoff(failures) });
        if (++failed >= MAX_FAILURES) throw error;
      }
    });
    return feeds
      .filter((feed) => feed.behind && !feed.isTerminated)
      .map((feed) => this.#setbacks.get(feed)?.error)
      .find(Boolean);
  }
}
