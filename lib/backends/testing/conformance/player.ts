import { pass, Rig } from '@/lib/inbox/testing/rig';
import { requestKey, type WaitingRequest } from '@/lib/model/inbox';
import type { Answer, RequestRef } from '@/lib/model/request';
import type { Fetch } from '@/lib/stream/http';
import { laggy, tabOver, wait } from '../network';
import type { Ending, Gesture, Run } from './run';
import type { Fault, Schedule } from './schedule';
import type { ConformanceServer } from './server';
import { Talker } from './talker';

/** Longer than a client waits for a reply. */
const LATE_MS = 12_000;
/** Longer than the longest backoff. */
const MAX_SETTLE_MS = 70_000;
/** Longer than an alert or a row of History takes. */
const QUIET_MS = 4_000;

const keyOf = (ref: RequestRef) => requestKey('c1', ref);

/** Plays one schedule, and records what really happened beside what the extension said. */
export class Player {
  readonly rig: Rig;
  readonly gestures: Gesture[] = [];
  readonly endings = new Map<string, Ending>();
  /** The keys of the cards that a person could have seen. */
  readonly shown = new Set<string>();
  readonly unprompted: string[] = [];
  readonly #talker: Talker;
  #lateWrites = 0;
  #edits = 0;

  constructor(
    readonly server: ConformanceServer,
    private readonly schedule: Schedule,
  ) {
    const { lags, faults } = schedule;
    let [delays, writes] = [0, 0];
    const lag = () => lags[delays++ % lags.length];
    const fetch: Fetch = (url, init) => {
      const send = () => server.fetch(url, init);
      const { method = 'GET', body = '' } = init;
      if (method === 'GET') return laggy(send, lag)(url, init);
      const write = this.#readWrite(new URL(url), method, String(body), send);
      // A write that is no answer can end requests too.
      if (!write) return laggy(() => this.#observe({}, send), lag)(url, init);
      const fault = faults[writes++ % faults.length];
      return laggy(() => this.#deliver(write, fault), lag)(url, init);
    };
    this.rig = new Rig({ ...server, fetch, postFromTab: tabOver(fetch) });
    this.#talker = new Talker(this.rig, server.conversation);
  }

  async play(): Promise<Run> {
    await this.rig.boot();
    for (const step of this.schedule.steps) {
      await this.#act(step);
      await pass(step.thenMs);
    }
    for (let waited = 0, quiet = 0; waited < MAX_SETTLE_MS && quiet < QUIET_MS; waited += 500) {
      await pass(500);
      quiet = this.#isQuiet() ? quiet + 500 : 0;
    }
    return this.#record();
  }

  #record(): Run {
    const { rig, gestures, unprompted, endings, shown } = this;
    const isOfRequest = (id: string) => id.startsWith('c1/');
    const onScreen = [...rig.onScreen.keys()].filter(isOfRequest);
    return {
      ...{ gestures, unprompted, endings, shown, ...this.#talker.record() },
      waiting: this.server.waiting().map(keyOf),
      cards: rig.inbox
        .waiting()
        .map(({ key, request }) => ({ key, canAnswer: request.choices.length > 0 })),
      badge: rig.badge?.text,
      alerted: rig.alerted.filter(isOfRequest),
      onScreen: onScreen.map((id) => rig.companion.alerts.target(id) ?? id),
      hasSummary: rig.onScreen.has('summary'),
      decisions: rig.decisions,
    };
  }

  #isQuiet() {
    const listed = this.rig.inbox.waiting().filter(({ request }) => !request.partial);
    const waiting = new Set(this.server.waiting().map(keyOf));
    const recorded = new Set(this.rig.decisions.map(({ key }) => key));
    return (
      this.#lateWrites === 0 &&
      this.#talker.isQuiet &&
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
        this.#talker.onWorkerKilled();
        return rig.boot();
      case 'endTurn':
        return this.#talker.endTurn();
      case 'say':
        return this.#talker.say();
      case 'sayAgain':
        return this.#talker.sayAgain();
      case 'stopHere':
        return this.#talker.stop();
      case 'restart':
        this.#talker.onServerRestart();
        return this.#observe({}, () => server.restart());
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

  /** For an answer, a message or a stop: finds its press, and returns the means to deliver it. */
  #readWrite(url: URL, method: string, body: string, send: () => Promise<Response>) {
    const { server } = this;
    const press = this.#talker.pressBehind(server.conversation.isStop({ url, body }), body);
    if (press === null) this.unprompted.push(`${url} ${body}`);
    if (press !== undefined)
      return async () => {
        if (press) this.#talker.onArrival(press);
        return send();
      };
    const answer = server.readAnswer({ url, method, body: body && JSON.parse(body) });
    if (!answer) return undefined;
    const gesture = this.#gestureBehind(keyOf(answer), answer.yes);
    return async () => {
      const isAbandoned = server.abandoned?.().some((ref) => keyOf(ref) === gesture?.key);
      const response = await this.#observe({ yes: gesture?.yes, by: gesture }, send);
      if (gesture && isAbandoned && response.ok)
        this.endings.set(gesture.key, { tookAfterwards: gesture });
      return response;
    };
  }

  async #deliver(write: () => Promise<Response>, fault: Fault) {
    if (fault === 'lostRequest') throw new TypeError('Failed to fetch');
    if (fault === 'late') {
      this.#lateWrites++;
      await wait(LATE_MS);
      this.#lateWrites--;
    }
    const response = await write();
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
