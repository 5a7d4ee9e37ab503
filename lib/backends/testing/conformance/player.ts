import { pass, Rig } from '@/lib/inbox/testing/rig';
import { requestKey, type WaitingRequest } from '@/lib/model/inbox';
import type { Answer, RequestRef, SendResult } from '@/lib/model/request';
import type { Fetch } from '@/lib/stream/http';
import { laggy, tabOver, wait } from '../network';
import type { Fault, Schedule } from './schedule';
import type { ConformanceServer } from './server';

/** Longer than a client waits for a reply. */
const LATE_MS = 12_000;
/** Longer than the longest backoff. */
const MAX_SETTLE_MS = 70_000;
/** Longer than an alert or a row of History takes. */
const QUIET_MS = 4_000;

export interface Gesture {
  key: string;
  yes: boolean;
  /** The writes that it caused, whether or not they arrived. */
  attempts: number;
  result?: SendResult;
  /** Its worker was killed before it had a result. */
  wasCutOff?: boolean;
}

/** How a request really ended. `yes` is absent if nobody answered it. */
export interface Ending {
  yes?: boolean;
  /** The gesture whose write the server took for this very request. */
  by?: Gesture;
  /** A write of ours for another request settled it. */
  isSideEffect?: boolean;
  /** It was stopped, and the server then took this answer all the same. Either account is true. */
  tookAfterwards?: Gesture;
}

export const keyOf = (ref: RequestRef) => requestKey('c1', ref);

/** Plays one schedule, and records what really happened beside what the extension said. */
export class Player {
  readonly rig: Rig;
  readonly gestures: Gesture[] = [];
  readonly endings = new Map<string, Ending>();
  /** The keys of the cards that a person could have seen. */
  readonly shown = new Set<string>();
  readonly unprompted: string[] = [];
  #lateWrites = 0;
  #edits = 0;

  constructor(
    readonly server: ConformanceServer,
    private readonly schedule: Schedule,
  ) {
    const { lags, faults } = schedule;
    let [delays, answers] = [0, 0];
    const lag = () => lags[delays++ % lags.length];
    const fetch: Fetch = (url, init) => {
      const { method = 'GET', body } = init;
      const answer =
        method !== 'GET' &&
        server.readAnswer({ url: new URL(url), method, body: body && JSON.parse(String(body)) });
      // A write that is no answer, such as a stop, can end requests too.
      const write = () => this.#observe({}, () => server.fetch(url, init));
      if (!answer) return laggy(method === 'GET' ? server.fetch : write, lag)(url, init);
      const gesture = this.#gestureBehind(keyOf(answer), answer.yes);
      const fault = faults[answers++ % faults.length];
      return laggy(() => this.#deliver(() => server.fetch(url, init), gesture, fault), lag)(
        url,
        init,
      );
    };
    this.rig = new Rig({ ...server, fetch, postFromTab: tabOver(fetch) });
  }

  async play() {
    await this.rig.boot();
    for (const step of this.schedule.steps) {
      await this.#act(step);
      await pass(step.thenMs);
    }
    for (let waited = 0, quiet = 0; waited < MAX_SETTLE_MS && quiet < QUIET_MS; waited += 500) {
      await pass(500);
      quiet = this.#isQuiet() ? quiet + 500 : 0;
    }
  }

  #isQuiet() {
    const listed = this.rig.inbox.waiting().filter(({ request }) => !request.partial);
    const waiting = new Set(this.server.waiting().map(keyOf));
    const recorded = new Set(this.rig.decisions.map(({ key }) => key));
    return (
      this.#lateWrites === 0 &&
      [...this.shown].every((key) => waiting.has(key) || recorded.has(key)) &&
      this.rig.status.state === 'online' &&
      this.gestures.every(({ result, wasCutOff }) => result || wasCutOff) &&
      this.rig.inbox.count() === waiting.size &&
      listed.filter(({ key }) => waiting.has(key)).length === waiting.size
    );
  }

  async #act({ action, pick, yes }: Schedule['steps'][number]) {
    const { rig, server } = this;
    const cards = rig.inbox.waiting().filter(({ request }) => !request.partial);
    const card = cards[pick % cards.length];
    switch (action) {
      case 'ask':
        return this.#observe({}, () => server.ask(pick));
      case 'askTwice':
        await this.#observe({}, () => server.ask(pick));
        return this.#observe({}, () => server.ask(pick));
      case 'answer':
        return this.#answer(card, yes);
      case 'answerTwice':
        this.#answer(card, yes);
        return this.#answer(card, pick % 2 === 0);
      case 'answerElsewhere':
        return this.#answerElsewhere(server.waiting()[pick % server.waiting().length], yes);
      case 'race':
        this.#answer(card, yes);
        await pass([0, 1, 10, 80, 700][pick % 5]);
        return this.#answerElsewhere(
          server.waiting().find((ref) => keyOf(ref) === card?.key),
          pick % 2 === 0,
        );
      case 'killWorker':
        for (const gesture of this.gestures) gesture.wasCutOff ||= !gesture.result;
        return rig.boot();
      case 'editSettings': {
        const options = { ...(server.connection.options as object), edit: String(++this.#edits) };
        return rig.configure({ connection: { ...server.connection, options } });
      }
      default:
        return this.#observe({}, () => server[action](pick));
    }
  }

  #answer(card: WaitingRequest | undefined, yes: boolean) {
    const answer = card && answerTo(card, yes);
    if (!answer) return;
    const gesture: Gesture = { key: card.key, yes, attempts: 0 };
    // A page is sent a card only when it is saved, a moment after the inbox has it.
    if (this.rig.saved.get('requests')?.includes(JSON.stringify(card.key)))
      this.shown.add(card.key);
    this.gestures.push(gesture);
    void this.rig.inbox.answer(card.key, answer).then((result) => {
      if (!gesture.wasCutOff) gesture.result = result;
    });
  }

  async #answerElsewhere(request: RequestRef | undefined, yes: boolean) {
    if (request) await this.#observe({ yes }, () => this.server.answerElsewhere(request, yes));
  }

  #gestureBehind(key: string, yes: boolean) {
    const gesture = this.gestures.find(
      (open) => open.key === key && !open.result && !open.wasCutOff,
    );
    if (gesture?.yes === yes) gesture.attempts++;
    else this.unprompted.push(`${key} ${yes}`);
    return gesture;
  }

  async #deliver(send: () => Promise<Response>, gesture: Gesture | undefined, fault: Fault) {
    if (fault === 'lostRequest') throw new TypeError('Failed to fetch');
    if (fault === 'late') {
      this.#lateWrites++;
      await wait(LATE_MS);
      this.#lateWrites--;
    }
    const isAbandoned = this.server.abandoned?.().some((ref) => keyOf(ref) === gesture?.key);
    const response = await this.#observe({ yes: gesture?.yes, by: gesture }, send);
    if (gesture && isAbandoned && response.ok)
      this.endings.set(gesture.key, { tookAfterwards: gesture });
    if (fault === 'lostReply') throw new TypeError('Failed to fetch');
    return fault === 'badGateway' ? new Response('Bad gateway', { status: 502 }) : response;
  }

  /** Runs something on the server, and takes it for the cause of whatever stops waiting. */
  async #observe<Result>(cause: Ending, action: () => Result) {
    const before = this.server.waiting().map(keyOf);
    const result = await action();
    const after = new Set(this.server.waiting().map(keyOf));
    for (const key of before.filter((old) => !after.has(old) && !this.endings.has(old))) {
      const isSideEffect = cause.by !== undefined && cause.by.key !== key;
      this.endings.set(key, isSideEffect ? { yes: cause.yes, isSideEffect } : cause);
    }
    return result;
  }
}

function answerTo({ request, fingerprint }: WaitingRequest, yes: boolean): Answer | undefined {
  const choice = request.choices.find(({ role }) => role === (yes ? 'accept' : 'refuse'));
  if (!choice) return undefined;
  const questions = request.kind === 'question' ? request.questions : [];
  return {
    choiceId: choice.id,
    alsoSettles: choice.alsoSettles,
    fingerprint,
    note: choice.note?.required ? 'A note' : undefined,
    replies: questions.map(() => ({ picked: [], ownWords: 'In my own words' })),
    values: {},
    result: { text: 'Done', isError: false },
  };
}
