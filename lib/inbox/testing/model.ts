import fc from 'fast-check';
import { expect, vi } from 'vitest';
import type { Fetch, Host } from '@/lib/model/backend';
import { requestKey } from '@/lib/model/inbox';
import type { AgentRequest, Answer } from '@/lib/model/request';
import { laggy } from './laggy-network';
import { Rig, type RigOptions } from './rig';

type Ref = Pick<AgentRequest, 'sessionId' | 'id'>;

/** A server for the model to drive. Each `pick` is an arbitrary whole number to choose by. */
export interface ModelServer extends Pick<RigOptions, 'backend' | 'connection' | 'secret'> {
  fetch: Fetch;
  /** For a backend that answers from a tab. `fetch` is the lagging network. */
  postFromTab?(fetch: Fetch): Host['postFromTab'];
  /** Raises a request in some session. There should be more sessions than stream slots. */
  ask(pick: number): unknown;
  answerElsewhere(pick: number): unknown;
  stop(pick: number): unknown;
  dropStreams(): unknown;
  restart(): unknown;
  /** The requests that an agent really waits on. */
  waiting(): Ref[];
  /** Every answer that the server accepted from the extension. */
  received(): (Ref & { yes: boolean })[];
  close?(): unknown;
}

const RUNS = Number(process.env.MODEL_RUNS ?? 200);
const SEED = Number(process.env.MODEL_SEED ?? 20_260_101);
export const MODEL_TIMEOUT_MS = RUNS * 1_000;
/** Longer than the longest backoff. */
const SETTLE_MS = 45_000;

const ACTIONS = [
  ...['ask', 'ask', 'ask', 'ask', 'allow', 'allow', 'deny', 'answerElsewhere', 'answerElsewhere'],
  ...['stop', 'dropStreams', 'restart', 'killWorker'],
] as const;

const script = fc.record({
  steps: fc.array(
    fc.record({
      action: fc.constantFrom(...ACTIONS),
      pick: fc.nat(999),
      thenMs: fc.constantFrom(0, 0, 5, 40, 200, 600, 2_000, 6_000),
    }),
    { minLength: 1, maxLength: 30, size: 'max' },
  ),
  lags: fc.array(fc.constantFrom(0, 0, 1, 10, 80, 700), { minLength: 1, maxLength: 11 }),
});

function answerTo(request: AgentRequest, yes: boolean): Answer | undefined {
  const choice = request.choices.find(({ role }) => role === (yes ? 'accept' : 'refuse'));
  const questions = request.kind === 'question' ? request.questions : [];
  const replies = questions.map(() => ({ picked: [], ownWords: 'In my own words' }));
  const result = { text: 'Done', isError: false };
  return (
    choice && { choiceId: choice.id, alsoSettles: choice.alsoSettles, replies, values: {}, result }
  );
}

const keyOf = (ref: Ref) => requestKey('c1', ref);

async function play(
  server: ModelServer,
  { steps, lags }: typeof script extends fc.Arbitrary<infer T> ? T : never,
) {
  let sent = 0;
  const fetch = laggy(server.fetch, () => lags[sent++ % lags.length]);
  const rig = await new Rig({ ...server, fetch, postFromTab: server.postFromTab?.(fetch) }).boot();
  const gestures = new Set<string>();

  for (const { action, pick, thenMs } of steps) {
    if (action === 'killWorker') await rig.boot();
    else if (action === 'allow' || action === 'deny') {
      const cards = rig.inbox.waiting();
      const card = cards[pick % cards.length];
      const answer = card && answerTo(card.request, action === 'allow');
      if (answer) gestures.add(`${card.key} ${action === 'allow'}`);
      if (answer) void rig.inbox.answer(card.key, answer);
    } else await server[action](pick);
    await vi.advanceTimersByTimeAsync(thenMs);
  }
  await vi.advanceTimersByTimeAsync(SETTLE_MS);

  const expected = server.waiting().map(keyOf).sort();
  const cards = rig.inbox.waiting();
  expect(cards.map(({ key }) => key).sort(), 'the inbox').toEqual(expected);
  expect(
    cards.filter(({ request }) => request.choices.length === 0),
    'unanswerable cards',
  ).toEqual([]);
  expect(rig.badge?.text, 'the badge').toBe(String(expected.length || ''));

  const alerts = rig.alerted.filter((id) => id !== 'summary');
  expect(alerts, 'alerts').toEqual([...new Set(alerts)]);
  const shown = [...rig.onScreen.keys()].filter((id) => id !== 'summary').sort();
  // The summary stands for whichever requests have no alert of their own.
  const covered = rig.onScreen.has('summary')
    ? expected.filter((key) => shown.includes(key))
    : expected;
  expect(shown, 'alerts on screen').toEqual(covered);
  if (rig.onScreen.has('summary')) expect(shown.length).toBeLessThan(expected.length);

  const received = server.received().map((answer) => `${keyOf(answer)} ${answer.yes}`);
  expect(
    received.filter((answer) => !gestures.has(answer)),
    'answers without a gesture',
  ).toEqual([]);
  expect(received, 'answers').toEqual([...new Set(received)]);
  rig.kill();
}

/**
 * Plays random requests, answers and faults against a server. Once things settle, the inbox must
 * equal what waits there, nothing may have alerted twice, and every answer must match a gesture.
 */
export async function checkModel(createServer: () => ModelServer | Promise<ModelServer>) {
  const property = fc.asyncProperty(script, async (scripted) => {
    vi.useFakeTimers({
      now: 1_800_000_000_000,
      toFake: ['Date', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
    });
    // Backoff jitter is the product's only randomness; fixing it makes a failing run repeat.
    const random = vi.spyOn(Math, 'random').mockReturnValue(0.5);
    const server = await createServer();
    try {
      await play(server, scripted);
    } finally {
      await server.close?.();
      random.mockRestore();
      vi.useRealTimers();
    }
  });
  await fc.assert(property, { numRuns: RUNS, seed: SEED });
}
