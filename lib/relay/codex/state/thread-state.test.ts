import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeQuestionReply } from '@/lib/records/codex/question-reply';
import type { Fact } from './fact';
import { queueOf } from './outbox';
import { NEW_THREAD, sessionStateOf, step } from './thread-state';
import { leftRunning } from './turns';

const COMMAND = 'item/commandExecution/requestApproval';

function play(facts: Fact[]) {
  let state = NEW_THREAD;
  const all = facts.map((fact) => {
    const next = step(state, fact);
    state = next.state;
    return next;
  });
  return {
    state,
    news: all.flatMap(({ news }) => news),
    effects: all.flatMap(({ effects }) => effects),
  };
}

const started = (turnId: string): Fact => ({ type: 'turn-started', turnId, at: 0 });
const ended = (turnId: string, ending = 'finished') =>
  ({ type: 'turn-ended', turnId, at: 0, ending }) as Fact;
const item = (turnId: string, fields: object, isDone = true) =>
  ({ type: 'item', turnId, at: 0, item: fields, isDone }) as Fact;
const said = (turnId: string, id: string, text: string, clientId?: string) =>
  item(turnId, { type: 'userMessage', id, content: [{ text }], clientId });
const request = (id: number, params: object): Fact => ({
  type: 'request',
  request: { id, method: COMMAND, params },
});
const resolved = (requestId: number): Fact => ({ type: 'resolved', requestId });
const question = (turnId: string, id: string, count = 1) =>
  item(turnId, { type: 'agentMessage', id, questions: Array(count).fill({ title: 'Which?' }) });
const answer = (itemId: string, index: number) =>
  writeQuestionReply([{ itemId, index, question: 'Which?', answer: 'This' }]);

const act = fc.constantFrom(
  ...['allowed', 'denied', 'typed', 'not-typed', 'server', 'question', 'answered', 'plan'],
  ...['read', 'unread'],
);
const turn = fc.record({
  acts: fc.oneof(fc.array(act, { maxLength: 6 }), fc.constant(undefined)),
  ending: fc.constantFrom('finished', 'stopped', 'failed'),
});

/** What Codex tells of these turns, in order, and what a person at its terminal would have seen. */
function simulate(turns: { acts?: string[]; ending: string }[]) {
  const facts: Fact[] = [];
  const truth = { turns: [], running: [], dropped: [], open: [], outcomes: new Map() } as {
    turns: string[][];
    running: string[];
    dropped: string[];
    open: string[];
    outcomes: Map<number, string>;
  };
  let ids = 0;
  for (const [index, { acts, ending: wanted }] of turns.entries()) {
    const turnId = `turn ${index}`;
    facts.push({ type: 'status', status: 'active' }, started(turnId));
    if (!acts) {
      const own = { type: 'commandExecution', id: `!${index}`, source: 'userShell' };
      facts.push(item(turnId, own, false), item(turnId, own), ended(turnId));
      continue;
    }
    facts.push(said(turnId, `prompt ${index}`, 'Go on'));
    Object.assign(truth, { open: [], dropped: [] });
    let [ending, hasPlan] = [wanted, false];
    const afterwards: Fact[] = [];
    for (const one of acts) {
      const id = `item ${++ids}`;
      const command = { type: 'commandExecution', id };
      const exits = item(turnId, { ...command, status: 'completed', exitCode: 0 });
      const ask = (resolution: string, params = {}) => {
        facts.push(request(++ids, { turnId, itemId: id, ...params }), resolved(ids));
        truth.outcomes.set(ids, resolution);
      };
      if (['allowed', 'denied', 'typed', 'not-typed', 'server'].includes(one)) {
        facts.push(item(turnId, command, false));
        ask(one === 'denied' ? 'denied-or-stopped' : 'allowed');
      }
      if (one.endsWith('typed'))
        ask(one === 'typed' ? 'allowed' : 'denied-or-stopped', { kind: 'writeStdin' });
      if (one === 'typed') facts.push({ type: 'typed', itemId: id });
      if (one === 'allowed' || one === 'typed') facts.push(exits);
      if (one === 'denied') facts.push(item(turnId, { ...command, status: 'declined' }));
      if (one === 'server') {
        truth.running.push(id);
        truth.outcomes.delete(ids);
      }
      if (one === 'question' || one === 'answered') facts.push(question(turnId, id));
      if (one === 'question') truth.open.push('question');
      if (one === 'answered') facts.push(said(turnId, `${id} reply`, answer(id, 0)));
      if (one === 'plan') facts.push(item(turnId, { type: 'plan', id, text: 'Plan' }));
      hasPlan ||= one === 'plan';
      if (one.endsWith('read')) {
        const messageId = `session-companion-${id}`;
        const sent: Fact = { type: 'sent', messageId, turnId };
        facts.push({ type: 'sending', messageId, text: id });
        // The reply to a call can come after all that the call led to.
        (ids % 2 ? facts : afterwards).push(sent);
        if (one === 'read') facts.push(said(turnId, id, id, messageId));
        else truth.dropped.push(id);
      }
      if (one === 'not-typed') {
        ending = 'stopped';
        afterwards.push(exits);
        break;
      }
    }
    if (ending === 'stopped') truth.open = [];
    if (ending === 'finished' && hasPlan) truth.open.push('plan');
    facts.push(ended(turnId, ending), ...afterwards);
    truth.turns.push([turnId, ending]);
  }
  facts.push({ type: 'status', status: 'idle' });
  return { facts, truth };
}

/** A page, a subscription or the rollout can tell any earlier turn, item or request again. */
function withRepeats(facts: Fact[], repeats: number[][]): Fact[] {
  const isRepeatable = ({ type }: Fact) => /^(turn-|item|request|resolved)/.test(type);
  return facts.flatMap((fact, at) => [
    fact,
    ...repeats
      .filter(([after]) => after % facts.length === at)
      .flatMap(([, from]) => facts.slice(from % (at + 1), at + 1).filter(isRepeatable)),
  ]);
}

test('whatever is told twice, each turn and request is told once and ends as it really did', () => {
  const repeats = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 8 });
  fc.assert(
    fc.property(fc.array(turn, { maxLength: 5 }), repeats, (turns, again) => {
      const { facts, truth } = simulate(turns);
      const { state, news, effects } = play(withRepeats(facts, again));

      const told = news.flatMap((fact) => {
        if (fact.type === 'turn-started') return [[fact.turnId]];
        return fact.type === 'turn-ended' ? [[fact.turnId, fact.ending]] : [];
      });
      expect(told).toEqual(truth.turns.flatMap((one) => [[one[0]], one]));
      const items = (list: Fact[]) => list.filter(({ type }) => type === 'item');
      expect(items(news)).toEqual(items(facts));
      expect(sessionStateOf(state)).toBe(truth.turns.at(-1)?.[1] ?? 'idle');
      expect(leftRunning(state.turns).map(({ id }) => id)).toEqual(truth.running);

      const opened = effects.flatMap((one) => (one.type === 'open' ? one.ask.key : []));
      const closed = effects.flatMap((one) => (one.type === 'close' ? one.key : []));
      expect(new Set(opened).size).toBe(opened.length);
      expect([...closed, ...state.asks.open.map(({ key }) => key)].sort()).toEqual(opened.sort());
      expect(state.asks.open.map(({ kind }) => kind)).toEqual(truth.open);
      const verdicts = effects.flatMap((one) =>
        one.type === 'verdict' ? [[JSON.parse(one.key)[0], one.resolution]] : [],
      );
      expect(verdicts.sort()).toEqual([...truth.outcomes].sort());

      const queue = queueOf(state.outbox).map(({ text, undelivered }) => [text, undelivered]);
      expect(queue).toEqual(truth.dropped.map((text) => [text, true]));
    }),
    { seed: 17, numRuns: 1_000 },
  );
});

test('a denial of typing from a browser stands, whatever the command does next', () => {
  const typing = request(1, { turnId: 't', itemId: 'c', kind: 'writeStdin', approvalId: 'w' });
  const { key } = play([typing]).state.asks.open[0];
  const { effects } = play([
    ...[typing, resolved(1), { type: 'answered', key }, { type: 'typed', itemId: 'c' }],
    item('t', { type: 'commandExecution', id: 'c', status: 'completed', exitCode: 0 }),
  ] as Fact[]);
  expect(effects.map(({ type }) => type)).toEqual(['open', 'close']);
});

test('questions that the terminal answers one by one leave the card one by one', () => {
  const facts = [question('t', 'q', 2), said('t', 'a', answer('q', 0))];
  expect(play(facts).effects.at(-1)).toMatchObject({ type: 'revise', ask: { unanswered: [1] } });
  expect(play([...facts, said('t', 'b', answer('q', 1))]).effects.at(-1)).toMatchObject({
    type: 'close',
    resolution: 'answered',
  });
});

test('a turn whose end was never told is interrupted by the next', () => {
  const { news } = play([started('a'), said('a', '1', 'Go'), started('b'), said('b', '2', 'Go')]);
  expect(news.filter(({ type }) => type !== 'item')).toMatchObject([
    { type: 'turn-started', turnId: 'a' },
    { turnId: 'a', ending: 'interrupted' },
    { type: 'turn-started', turnId: 'b' },
  ]);
});

test('a command from before the relay came can end without touching the turn under way', () => {
  const server = { type: 'commandExecution', id: 'server' };
  const { state, news } = play([
    ...[started('now'), said('now', '1', 'Go'), { type: 'commands', items: [server] } as Fact],
    item('long ago', server),
  ]);
  expect(news.map(({ type }) => type)).toEqual(['turn-started', 'item', 'item']);
  expect(state.turns).toMatchObject({ current: { id: 'now' }, running: [] });
});
