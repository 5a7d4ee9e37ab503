import { isDeepStrictEqual } from 'node:util';
import { gist } from '@/lib/cards/summary';
import type { Delivery } from '@/lib/model/delivery';
import { requestFingerprint } from '@/lib/model/fingerprint';
import type { AgentRequest, Answer } from '@/lib/model/request';
import { RESOLUTION_TEXT, type Resolution, resolutionOf } from '@/lib/model/resolution';
import { oneLine } from '@/lib/model/text';
import type { Outcome, RelayEvent, RequestState } from '@/lib/protocol/relay';
import { requestIdOf } from '@/lib/protocol/relay';
import { BoundedMap } from './bounded-map';
import { ANSWER_IN_TERMINAL, type Card, terminalCard } from './card';
import { faultOf } from './check-answer';
import { failedDelivery } from './refusal';

const MAX_REQUESTS = 2_000;
/** Of all cards together, so that one reply to a browser holds them. */
const MAX_CHARACTERS = 16 * 2 ** 20;

const CHANGED = 'It changed after this card was drawn, so nothing was sent. Read it again.';

export interface Content<Reply> {
  card: Card<Reply>;
  /** Draws the card again, for one that shows something from the disk. A yes waits for that. */
  redraw?(): Card<Reply>;
  /** Gives the agent the reply. Resolves to false if the request turned out to be over. */
  deliver?(reply: Reply): Promise<boolean>;
}

export interface Asking<Reply> extends Content<Reply> {
  sessionId: string;
  /** Names the request within its session, so that it keeps its id when the relay restarts. */
  key?: string;
  askedAt?: number;
  /** The tool call that it is about. */
  callId?: string;
  /** The agent's own event, and its name. */
  source?: { type: string; raw: unknown };
}

interface Pending {
  request: AgentRequest;
  content: Content<unknown>;
  size: number;
  deliver(answer: Answer): Promise<boolean> | undefined;
  /** While an answer is on its way, what comes of it decides the outcome. */
  delivery?: Promise<Delivery>;
}

function agrees(known: Resolution | undefined, found: Resolution): boolean {
  return known === found || (known === 'denied' && found === 'denied-or-stopped');
}

/** The requests that wait, and how the latest others ended. */
export class RequestStore {
  private readonly pending = new Map<string, Pending>();
  private readonly settled = new BoundedMap<string, { sessionId: string; outcome: Outcome }>(
    MAX_REQUESTS,
  );

  constructor(private readonly publish: (sessionId: string, event: RelayEvent) => void) {}

  list(): AgentRequest[] {
    return [...this.pending.values()].map(({ request }) => request);
  }

  state(id: string): RequestState {
    return { isWaiting: this.pending.has(id), outcome: this.settled.get(id)?.outcome };
  }

  open<Reply>(asking: Asking<Reply>): AgentRequest {
    if (this.pending.size >= MAX_REQUESTS) {
      throw new Error(`The relay holds at most ${MAX_REQUESTS} requests.`);
    }
    const { sessionId, key = crypto.randomUUID(), askedAt = Date.now(), callId, source } = asking;
    const id = requestIdOf(sessionId, key);
    const entry = this.entryOf({ id, sessionId, askedAt }, asking);
    const { request } = entry;
    this.pending.set(id, entry);
    this.settled.delete(id);
    const label = request.kind === 'approval' ? oneLine(gist(request)) : request.title;
    this.publish(sessionId, {
      type: 'relay/request',
      ...source,
      family: 'request',
      summary: label,
      steps: [{ kind: 'request', id, action: 'start', label, callId }],
      changes: request.details.filter((detail) => 'path' in detail),
      request,
    });
    return request;
  }

  /** Gives a waiting request other content. It stays one request, with one row in History. */
  replace<Reply>(id: string, content: Content<Reply>): void {
    const old = this.pending.get(id);
    if (!old) return;
    const { sessionId, askedAt } = old.request;
    const entry = this.entryOf({ id, sessionId, askedAt }, content);
    const isSame = isDeepStrictEqual(entry.request, old.request);
    const { request } = Object.assign(old, entry);
    if (isSame) return;
    const summary = 'The request changed';
    this.publish(sessionId, { type: 'relay/redrawn', family: 'request', summary, request });
  }

  /** Reads again what a card took from the disk. */
  redraw(id: string): void {
    const { content, request } = this.pending.get(id) ?? {};
    if (content?.redraw && !request?.unanswerable)
      this.replace(id, { ...content, card: content.redraw() });
  }

  /** It goes on waiting, and can no longer be answered through the relay. */
  leaveToTerminal(id: string): void {
    const entry = this.pending.get(id);
    if (!entry || entry.request.unanswerable) return;
    entry.request = { ...entry.request, choices: [], unanswerable: ANSWER_IN_TERMINAL };
    this.publish(entry.request.sessionId, {
      type: 'relay/released',
      family: 'request',
      summary: 'Left to the terminal',
      request: entry.request,
    });
  }

  /** Ends a request that no browser answered. Does nothing if it is over. */
  settle(id: string, resolution?: Resolution): void {
    const entry = this.pending.get(id);
    if (entry?.delivery) void entry.delivery.then(() => this.settle(id, resolution));
    else if (entry) this.record(entry.request.sessionId, id, { resolution });
  }

  /**
   * Records what the agent went on to do. Neither agent acknowledges an answer, so this overrules
   * one that lost to the terminal.
   */
  confirm(id: string, resolution: Resolution): void {
    const delivery = this.pending.get(id)?.delivery;
    const known = this.settled.get(id);
    if (delivery) void delivery.then(() => this.confirm(id, resolution));
    else if (!known) this.settle(id, resolution);
    else if (!agrees(known.outcome.resolution, resolution))
      this.record(known.sessionId, id, { resolution });
  }

  async answer(id: string, answer: Answer, browserId: string): Promise<Delivery> {
    while (this.pending.get(id)?.delivery) await this.pending.get(id)?.delivery;
    const entry = this.pending.get(id);
    if (!entry)
      return { result: 'already-settled', resolution: this.state(id).outcome?.resolution };
    const { request } = entry;
    const choice = request.choices.find((one) => one.id === answer.choiceId);
    if (!choice) {
      return { result: 'refused', message: request.unanswerable ?? 'That choice was not offered.' };
    }
    const fault = faultOf(request, choice, answer);
    if (fault) return { result: 'refused', message: fault };
    if (choice.role !== 'refuse') {
      this.redraw(id);
      const shown = answer.fingerprint ?? requestFingerprint(request);
      if (shown !== requestFingerprint(entry.request))
        return { result: 'refused', message: CHANGED };
    }

    const outcome = {
      resolution: resolutionOf(request.kind, choice),
      answer: { browserId, choiceId: choice.id },
    };
    entry.delivery = Promise.resolve()
      .then(() => entry.deliver(answer))
      .then((isTaken): Delivery => {
        this.record(request.sessionId, id, isTaken ? outcome : {});
        return { result: isTaken ? 'accepted' : 'already-settled' };
      }, failedDelivery)
      .finally(() => {
        entry.delivery = undefined;
      });
    return entry.delivery;
  }

  private entryOf<Reply>(
    identity: Pick<AgentRequest, 'id' | 'sessionId' | 'askedAt'>,
    content: Content<Reply>,
  ): Pending {
    const { card, deliver } = content;
    const size = JSON.stringify(card).length;
    const others = [...this.pending.values()].filter(({ request }) => request.id !== identity.id);
    const fits = others.reduce((sum, one) => sum + one.size, size) <= MAX_CHARACTERS;
    const { options, ...shown } = fits ? card : terminalCard(`${card.title} (too large to show)`);
    const choices = options.map(({ reply: _, ...choice }) => choice);
    return {
      request: { ...shown, ...identity, choices },
      content,
      size: fits ? size : 0,
      deliver(answer) {
        const option = options.find((one) => one.id === answer.choiceId);
        return option && deliver?.(option.reply(answer));
      },
    };
  }

  private record(sessionId: string, id: string, outcome: Outcome): void {
    const { resolution } = outcome;
    const action = this.pending.delete(id) ? 'end' : 'update';
    this.settled.set(id, { sessionId, outcome });
    this.publish(sessionId, {
      type: 'relay/settled',
      family: 'request',
      summary: resolution ? RESOLUTION_TEXT[resolution] : 'Answered in the terminal',
      steps: [{ kind: 'request', id, action, resolution }],
      settled: { ...outcome, id },
    });
  }
}
