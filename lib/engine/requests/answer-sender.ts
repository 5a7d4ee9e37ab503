import type { Delivery } from '@/lib/model/delivery';
import type { AgentRequest, Answer, Choice, SendResult } from '@/lib/model/request';
import { resolutionOf } from '@/lib/model/resolution';
import { problemOf } from '@/lib/stream/server-error';
import { advance, type Entry } from './entry';
import { reportedResolution, resultOf } from './outcome';
import type { PendingRequests } from './pending-requests';
import { type Attempt, attemptsOf, closedAt, needsExplaining } from './request-state';

export const GONE: SendResult = {
  status: 'gone',
  message: 'Already answered, or no longer waiting.',
};

/** The connection's driver, whichever that is when the call is made. */
export interface AnswerChannel {
  present(request: AgentRequest): AgentRequest;
  /** Reads the request from the server again, and applies what it finds. */
  check(request: AgentRequest, sent?: Answer): Promise<void>;
  dismiss(request: AgentRequest): void;
  respond(request: AgentRequest, answer: Answer): Promise<Delivery>;
}

/** Sends each answer once, and finds out what became of it. It outlives edits of the settings. */
export class AnswerSender {
  /** By session. One answer can settle its session's other requests, so they go one by one. */
  readonly #queues = new Map<string, Promise<unknown>>();
  readonly #sending = new Set<Entry>();
  readonly #explaining = new Set<Entry>();

  constructor(
    private readonly requests: PendingRequests,
    private readonly channel: AnswerChannel,
    private readonly events: { onChange(): void; beforeSending(): void },
  ) {}

  isAnswering(sessionId?: string): boolean {
    return sessionId === undefined ? this.#queues.size > 0 : this.#queues.has(sessionId);
  }

  isSending(entry: Entry): boolean {
    return this.#sending.has(entry);
  }

  /** Returns undefined if the key is not one of this connection's. */
  answer(key: string, answer: Answer): Promise<SendResult> | SendResult | undefined {
    const entry = this.requests.all().find((open) => open.key === key);
    if (entry && this.isSending(entry))
      return { status: 'failed', message: 'An answer is already on its way.' };
    if (entry) return this.#enqueue(entry, answer);
    const old = this.requests.closed.tombstones.find((tombstone) => tombstone.key === key);
    return old && (old.sideEffectOf === answer.choiceId ? { status: 'done' } : GONE);
  }

  /** Asks the server about requests that closed while an answer to them was unconfirmed. */
  explainClosed(): void {
    for (const entry of this.requests.closed.unrecorded) {
      if (!needsExplaining(entry.state)) continue;
      if (this.isSending(entry) || this.#explaining.has(entry)) continue;
      this.#explaining.add(entry);
      void this.#explain(entry).then(() => {
        this.#explaining.delete(entry);
        this.events.onChange();
      });
    }
  }

  async #enqueue(entry: Entry, answer: Answer): Promise<SendResult> {
    const { request } = entry;
    const choice = this.#choiceFor(entry, answer);
    if (typeof choice === 'string') return this.#finish(entry, failed(choice));
    const label = choice.role === 'other' ? choice.label : undefined;
    const attempt = { answer, label, resolution: resolutionOf(request.kind, choice) };
    if (attempt.resolution === 'dismissed') {
      this.channel.dismiss(request);
      this.#accept(entry, { ...attempt, label: undefined });
      return { status: 'done' };
    }
    this.#sending.add(entry);
    advance(entry, { type: 'fail', failure: undefined });
    this.events.onChange();

    const sent = Promise.resolve(this.#queues.get(request.sessionId)).then(() =>
      this.#send(entry, attempt),
    );
    this.#queues.set(request.sessionId, sent);
    const result = await sent;
    if (this.#queues.get(request.sessionId) === sent) this.#queues.delete(request.sessionId);
    this.#sending.delete(entry);
    return this.#finish(entry, result);
  }

  #finish(entry: Entry, latest: SendResult): SendResult {
    // "Not sent" would read as if nothing could happen now.
    const result: SendResult =
      latest.status === 'failed' && unconfirmedOf(entry)
        ? { status: 'unknown', message: `${latest.message} Your earlier answer may still arrive.` }
        : latest;
    const stays = result.status === 'failed' || result.status === 'unknown';
    advance(entry, { type: 'fail', failure: stays ? result.message : undefined });
    this.events.onChange();
    return result;
  }

  /** The choice, or why the answer does not fit the request as it is now. */
  #choiceFor(entry: Entry, answer: Answer): Choice | string {
    const { request } = entry;
    if (answer.fingerprint !== undefined && answer.fingerprint !== entry.fingerprint)
      return 'The request has changed since you saw it.';
    const choice = this.channel.present(request).choices.find(({ id }) => id === answer.choiceId);
    if (!choice) return 'That choice is no longer on offer.';
    return choice.alsoSettles?.some((id) => !answer.alsoSettles?.includes(id))
      ? 'This choice would now also settle a request that you had not seen.'
      : choice;
  }

  async #send(entry: Entry, attempt: Attempt): Promise<SendResult> {
    const { answer } = attempt;
    // Even a stream that looks open may be mute, and some servers act on a stale answer.
    try {
      if (isOpen(entry)) await this.channel.check(entry.request, unconfirmedOf(entry)?.answer);
    } catch (error) {
      return failed(problemOf(error).message);
    }
    if (this.requests.get(entry.request) !== entry) return this.#resultOfClosed(entry, attempt);
    const choice = this.#choiceFor(entry, answer);
    if (typeof choice === 'string') return failed(choice);

    const others = this.#othersSettledBy(entry, choice);
    const earlier = unconfirmedOf(entry);
    // Saved first, so that a worker that is killed now leaves a record of it.
    advance(entry, { type: 'doubt', attempt });
    this.events.beforeSending();
    const delivery = await this.channel.respond(this.channel.present(entry.request), answer);
    if (delivery.result === 'accepted') {
      this.#accept(entry, attempt);
      // A request that this choice also settles may have been answered elsewhere since the check.
      for (const other of others)
        if (other.state.phase !== 'accepted' && !reportedResolution(other.state))
          await this.channel.check(other.request, answer).catch(() => undefined);
      this.#acceptSideEffects(attempt, others);
      return { status: 'done', message: delivery.message };
    }
    if (delivery.result !== 'unknown') advance(entry, { type: 'doubt', attempt: earlier });
    if (delivery.result === 'already-settled')
      this.requests.settle({ ...entry.request, resolution: delivery.resolution });
    if (delivery.result !== 'not-sent') await this.#explain(entry);

    if (!isOpen(entry)) {
      const result = this.#resultOfClosed(entry, attempt);
      const isExplained = delivery.result === 'already-settled' && result.status === 'gone';
      return isExplained ? { status: 'gone', message: delivery.message ?? result.message } : result;
    }
    if (delivery.result !== 'unknown') return failed(delivery.message ?? 'It was not taken.');
    return {
      status: 'unknown',
      message: `${delivery.message} Your answer may still arrive. If this card stays, send it again.`,
    };
  }

  /** If an earlier, different answer of ours closed the request, this answer was not used. */
  #resultOfClosed(entry: Entry, { answer }: Attempt): SendResult {
    const own = entry.state.phase === 'accepted' ? entry.state.attempt : unconfirmedOf(entry);
    return (own?.answer ?? answer).choiceId === answer.choiceId ? resultOf(entry) : GONE;
  }

  #othersSettledBy({ request }: Entry, { alsoSettles = [] }: Choice): Entry[] {
    return alsoSettles.flatMap(
      (id) =>
        this.requests.get({ sessionId: request.sessionId, id }) ??
        this.requests.all().find((other) => other.request.id === id) ??
        [],
    );
  }

  #accept(entry: Entry, attempt: Attempt): void {
    this.requests.close(entry, { type: 'accept', attempt, at: Date.now() });
  }

  #acceptSideEffects(attempt: Attempt, others: Entry[]): void {
    const { choiceId } = attempt.answer;
    for (const other of others) {
      // A grant may leave other requests waiting, so only the server can say which it released.
      const isSure = attempt.resolution !== 'allowed' && attempt.resolution !== 'approved';
      const ended = reportedResolution(other.state);
      if (other.state.phase === 'accepted') continue;
      if (ended === undefined ? !isSure : (ended === 'allowed') === isSure) continue;
      this.#accept(other, { ...attempt, answer: { choiceId } });
      const tombstone = this.requests.closed.tombstone(other.request);
      if (tombstone) tombstone.sideEffectOf = choiceId;
    }
  }

  async #explain(entry: Entry): Promise<void> {
    // If the server cannot be read, the outcome stays unknown, and is reported as that.
    await this.channel.check(entry.request, unconfirmedOf(entry)?.answer).catch(() => undefined);
    advance(entry, { type: 'explain' });
  }
}

function isOpen({ state }: Entry): boolean {
  return closedAt(state) === undefined;
}

function unconfirmedOf({ state }: Entry): Attempt | undefined {
  return attemptsOf(state).unconfirmed;
}

function failed(message: string): SendResult {
  return { status: 'failed', message };
}
