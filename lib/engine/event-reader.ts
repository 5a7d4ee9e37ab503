import type { DecodedEvent, Decoder, Step } from '@/lib/model/decoder';
import {
  BEGAN_UNHEARD,
  type Frame,
  GAP,
  type LoggedEvent,
  SERVER_EVENTS,
} from '@/lib/model/logged-event';
import { MAX_CHARACTERS } from '@/lib/stream/http';
import type { EventContext } from './driver';
import type { PendingRequests } from './requests/pending-requests';
import type { SessionStore } from './sessions/session-store';
import type { Stream } from './transport/streams';

export interface EventReaderDeps {
  decoder: Decoder;
  sessions: SessionStore;
  requests: PendingRequests;
  log(sessionId: string, event: LoggedEvent, steps?: Step[]): void;
  onEvent(event: DecodedEvent, context: EventContext): void;
  onLive(stream: Stream): void;
  /** Events of this session were missed. */
  onMissed(sessionId: string): void;
  /** Our own code threw. */
  onFault(error: unknown): void;
}

/** Takes each frame through the decoder to the log, the sessions, the requests and the driver. */
export class EventReader {
  /** The sessions whose log shows that the whole-server stream was down. */
  #marked = new Set<string>();

  constructor(private readonly deps: EventReaderDeps) {}

  onOpen({ spec }: Stream, isReconnect: boolean): void {
    if (spec.sessionId !== undefined) {
      if (isReconnect)
        this.deps.log(spec.sessionId, { origin: 'reconnect', at: Date.now(), data: '' });
    } else if (!spec.replays) {
      this.#marked = new Set();
      // At once, since any session that was last heard of before this mark may lack events.
      this.markGap(SERVER_EVENTS, Date.now());
    }
  }

  fromStream(stream: Stream, frame: Frame & { tooLong?: boolean }): void {
    const { sessionId } = stream.spec;
    if (!frame.tooLong) {
      this.#read(frame, sessionId, stream);
      return;
    }
    const skipped = { ...this.#logged(frame, stream.isLive), cutFrom: MAX_CHARACTERS };
    this.deps.log(sessionId ?? SERVER_EVENTS, skipped);
  }

  fromHistory(sessionId: string, frames: Frame[]): void {
    for (const frame of frames) this.#read(frame, sessionId);
  }

  #read(frame: Frame, owner: string | undefined, stream?: Stream): void {
    const logged = this.#logged(frame, stream?.isLive ?? false);
    let event: DecodedEvent;
    try {
      event = this.deps.decoder.decode(frame);
    } catch (error) {
      this.deps.log(owner ?? SERVER_EVENTS, logged);
      this.deps.onFault(error);
      return;
    }
    try {
      if (!event.isRedundant) this.#apply(event, logged, owner, stream);
    } catch (error) {
      this.deps.onFault(error);
    }
  }

  /** Logs, once for each opening of a whole-server stream, that a session may have missed events. */
  markGap(sessionId: string, at: number | undefined): void {
    if (this.#marked.has(sessionId)) return;
    this.#marked.add(sessionId);
    const data = this.deps.sessions.all.get(sessionId)?.info ? BEGAN_UNHEARD : '';
    this.deps.log(sessionId, { origin: 'reconnect', name: GAP, at, data });
  }

  #logged({ id, name, data }: Frame, live: boolean): LoggedEvent {
    const at = live ? Date.now() : undefined;
    return { id, name, data, origin: live ? 'live' : 'replay', at, seq: undefined };
  }

  #apply(event: DecodedEvent, logged: LoggedEvent, owner?: string, stream?: Stream): void {
    const { sessions, requests, log } = this.deps;
    const { seq } = event;
    const { at } = logged;
    const sessionId = owner ?? event.sessionId ?? SERVER_EVENTS;
    const session = sessionId === SERVER_EVENTS ? undefined : sessions.track(sessionId);
    const cursor = session?.cursor ?? 0;
    if (stream && !stream.spec.replays && seq !== undefined && seq > cursor + 1) {
      this.deps.onMissed(sessionId);
      return;
    }
    if (owner === undefined && !stream?.spec.replays) this.markGap(sessionId, at);
    logged.seq = seq;
    log(sessionId, logged, event.steps);

    const isNew = seq === undefined || seq > cursor;
    if (session && isNew) {
      sessions.applyEvent(session, event, at);
      for (const { kind, id, action, resolution } of event.steps ?? []) {
        if (kind === 'request' && action === 'end' && id !== undefined)
          requests.settle({ sessionId, id, resolution });
      }
    }
    if (event.endsReplay && stream && !stream.isLive) {
      stream.isLive = true;
      this.deps.onLive(stream);
    }
    const streamKey = stream?.spec.key;
    this.deps.onEvent(event, { sessionId, streamKey, live: at !== undefined, isNew });
  }
}
