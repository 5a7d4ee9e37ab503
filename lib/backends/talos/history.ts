import type { Host } from '@/lib/model/backend';
import { asArray } from '@/lib/model/json';
import type { Frame } from '@/lib/model/logged-event';
import { RESOLUTION_TEXT } from '@/lib/model/resolution';
import { subscribeSse } from '@/lib/stream/sse';
import { sleep } from '@/lib/stream/timing';
import { IDLE_TIMEOUT_MS, type TalosApi } from './api';
import { END_OF_REPLAY, parseEvent, readEvent, type TalosEvent } from './events/event';
import type { TrackedSession } from './tracked-session';

/** Lets the stream whose slot this takes close first, so that the server never sees one too many. */
const HANDOVER_MS = 25;
const EXPORT_RETRY_MS = 5_000;

/** These arrive on their own schedule, so they do not show that the agent is alive. */
const BACKGROUND = new Set([END_OF_REPLAY, 'talos.coda', 'WorkspaceChanged']);

export interface HistoryListener {
  /** TALOS has shown that it marks the approvals that are safe to answer away from their card. */
  onVouching(): void;
  onCaughtUp(): void;
  /** Something happened that the list will tell more about. */
  onListOutdated(): void;
}

/** Reads sessions' events: from a stream, or from an export where streams are not wanted. */
export class History {
  readonly #exporting = new Set<TrackedSession>();

  constructor(
    private readonly host: Host,
    private readonly api: TalosApi,
    private readonly listener: HistoryListener,
  ) {}

  /** With `fillLog`, starts early enough to give the log whatever it lacks. */
  async stream(session: TrackedSession, fillLog: boolean, signal: AbortSignal): Promise<void> {
    const stopLive = (): void => {
      session.live = false;
    };
    signal.addEventListener('abort', stopLive);
    await sleep(HANDOVER_MS, signal);
    let cursor = Math.min(
      session.replayFrom(),
      fillLog ? await this.host.loggedUpTo(session.id) : Infinity,
    );
    let dropped = false;
    await subscribeSse(this.api.client, {
      url: () => this.api.url('sessions', session.id, 'events'),
      cursor: () => (cursor > 0 ? String(cursor) : undefined),
      idleTimeoutMs: IDLE_TIMEOUT_MS,
      signal,
      onOpen: () => {
        if (dropped) this.host.log(session.id, { origin: 'reconnect', at: Date.now(), data: '' });
      },
      onFrame: (frame) => {
        const event = parseEvent(frame.data);
        cursor = Math.max(cursor, event?.seq ?? 0);
        this.#take(session, frame, event);
      },
      onDrop: () => {
        dropped = true;
        stopLive();
        this.listener.onListOutdated();
      },
    });
  }

  /** Reads the whole history without subscribing, which leaves the server as it was. */
  async export(session: TrackedSession): Promise<void> {
    if (this.#exporting.has(session)) return;
    this.#exporting.add(session);
    const wanted = session.awaitsReplay();
    try {
      const { eventi } = await this.api.read('sessions', session.id, 'export');
      // A stream that caught up meanwhile knows more, and old events would pass for live ones.
      if (!session.live) {
        for (const json of asArray(eventi))
          this.#take(session, { data: JSON.stringify(json) }, readEvent(json));
        session.concludeReplay(wanted);
        this.host.changed('requests');
      }
    } catch {
      // The list's own check reports a server in trouble; the inquiry stays open meanwhile.
      await sleep(EXPORT_RETRY_MS, this.host.signal);
    }
    this.#exporting.delete(session);
    if (session.awaitsReplay().length > 0 && !this.host.signal.aborted) await this.export(session);
  }

  #take(session: TrackedSession, { id, name, data }: Frame, event: TalosEvent | undefined): void {
    const { host, listener } = this;
    const { live, digest } = session;
    const at = live ? Date.now() : undefined;
    host.log(session.id, { id, name, data, origin: live ? 'live' : 'replay', at, seq: event?.seq });
    if (!event) return;

    const lastSeq = digest.seq;
    const news = session.take(event);
    if (news?.resolution) host.settled(session.id, news.id, RESOLUTION_TEXT[news.resolution]);
    if (news && 'approvabileFuori' in event.body) listener.onVouching();
    if (live && !BACKGROUND.has(event.type)) digest.heardAt = at;
    // A replay carries no times, so the silence is counted from when we caught up.
    else if (digest.seq > lastSeq) digest.heardAt = undefined;

    if (event.type === END_OF_REPLAY) {
      session.live = true;
      digest.heardAt ??= Date.now();
      session.concludeReplay(session.awaitsReplay());
      host.changed('requests');
      listener.onCaughtUp();
    } else if (live) {
      host.changed(news ? 'requests' : 'sessions');
      if (news?.resolution || event.type === 'RunStarted') listener.onListOutdated();
    }
  }
}
