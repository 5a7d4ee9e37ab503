import fc from 'fast-check';
import { expect, test } from 'vitest';
import { APPROVAL, asking, PLAN } from './testing/requests';
import { type Sent, type SimulatedCard, SimulatedPage } from './testing/simulated-page';

const question = fc.record({ multiple: fc.boolean(), allowsOwnWords: fc.boolean() });
const pages = fc.constantFrom(0, 0, 0, 1, 2);
const arrival = fc.record({
  request: fc.oneof(
    fc.constantFrom(APPROVAL, APPROVAL, PLAN),
    fc.array(question, { minLength: 1, maxLength: 3 }).map((parts) => asking(...parts)),
  ),
  unseenPages: pages,
  dangers: fc.constantFrom([], [], ['Force-pushes']),
});
const ANSWER_KEYS = ['a', 'd', 'g', 'Enter', 'Enter', 'Ctrl+Enter', 'Ctrl+Shift+Enter', 'Delete'];
const isRepeat = fc.constantFrom(false, false, false, false, true);
const act = fc.oneof(
  { weight: 10, arbitrary: fc.record({ press: fc.constantFrom(...ANSWER_KEYS), isRepeat }) },
  { weight: 6, arbitrary: fc.record({ press: fc.constantFrom(...'11223 7.xé', 'Escape') }) },
  { weight: 2, arbitrary: fc.record({ click: fc.constantFrom('yes', 'no', 'always'), isRepeat }) },
  { weight: 2, arbitrary: fc.record({ arrive: arrival }) },
  fc.record({ change: pages }),
  { weight: 3, arbitrary: fc.record({ other: fc.constantFrom('leave', 'scroll', 'goTo') }) },
);
const step = fc.record({
  act,
  target: fc.nat(5),
  pause: fc.constantFrom(0, 40, 200, 350, 450, 450, 2_000, 2_000),
});
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

function perform(page: SimulatedPage, { act, target }: Step): void {
  const card = page.cards[target % page.cards.length];
  if ('press' in act) page.press(act.press, 'isRepeat' in act && act.isRepeat);
  else if ('arrive' in act) page.arrive(act.arrive.request, act.arrive);
  else if (!card) return;
  else if ('click' in act) page.click(card, act.click, 'pointer', act.isRepeat);
  else if ('change' in act) page.change(card, act.change);
  else page[act.other](card);
}

/** What a person reads off a card: the ticked options, and the text in each box. */
function shownOn({ request, draft }: SimulatedCard) {
  const questions = request.kind === 'question' ? request.questions : [];
  return questions.map(({ id, options, multiple }) => {
    const { positions = [], ownWords = '' } = draft.replies?.[id] ?? {};
    return { ticked: positions.map((at) => options[at].label), box: ownWords, multiple };
  });
}

/** Plays generated sessions, and checks each after every step. Gives all that they sent. */
function forAnySession(check: (page: SimulatedPage, act: Step['act'], before: Before) => void) {
  const sent: Sent[] = [];
  const sessions = fc.tuple(
    fc.array(arrival, { minLength: 2, maxLength: 5 }),
    fc.array(step, { maxLength: 60, size: 'max' }),
  );
  fc.assert(
    fc.property(sessions, ([first, steps]) => {
      const page = new SimulatedPage();
      for (const each of first) page.arrive(each.request, each);
      for (const each of steps) {
        const before = snapshot(page);
        perform(page, each);
        page.wait(each.pause);
        check(page, each.act, before);
      }
      sent.push(...page.sent);
    }),
    { seed: 20, numRuns: 400 },
  );
  return sent;
}

type Before = ReturnType<typeof snapshot>;

function snapshot({ cards, focused, log, sent, state }: SimulatedPage) {
  const shown = new Map(cards.map((card) => [card, shownOn(card)]));
  const notes = new Map(cards.map((card) => [card, card.draft.notes?.no ?? '']));
  return { shown, notes, focused, logged: log.length, sent: sent.length, phase: state.phase };
}

test('what is sent is exactly what the card showed as picked and typed', () => {
  const sent = forAnySession((page, act, before) => {
    for (const { card, answer } of page.sent.slice(before.sent)) {
      const original = page.cards.find(({ id }) => id === card.id) as SimulatedCard;
      const note = before.notes.get(original)?.trim() || undefined;
      // Beside a single pick, the card says that words in the box are not sent.
      const replies = before.shown.get(original)?.map(({ ticked, box, multiple }) => ({
        picked: ticked,
        ownWords: ticked.length > 0 && !multiple ? '' : box.trim(),
      }));
      expect(answer.note).toBe(answer.choiceId === 'no' ? note : undefined);
      if (answer.choiceId === 'yes') expect(answer.replies ?? []).toEqual(replies);
    }
    // A key changes one question of the card in focus at most, and never one that is being sent.
    for (const [card, shown] of before.shown) {
      const changed = shownOn(card).flatMap((now, at) =>
        JSON.stringify(now) === JSON.stringify(shown[at]) ? [] : { now, was: shown[at] },
      );
      const mayChange = 'press' in act && card === before.focused && !card.isSending;
      if (changed.length > 0) expect([changed.length, mayChange]).toEqual([1, true]);
      for (const { now, was } of changed) {
        const run = before.phase.name === 'picking' ? before.phase.run.text : '';
        const key = 'press' in act ? act.press : '';
        expect([was.box, was.box + key, was.box + run + key]).toContain(now.box);
      }
    }
  });
  const replies = sent.flatMap(({ answer }) => answer.replies ?? []);
  expect(replies.filter(({ picked }) => picked.length > 0).length).toBeGreaterThan(20);
  expect(replies.filter(({ ownWords }) => ownWords).length).toBeGreaterThan(20);
});

test('no yes goes out for content that was not on screen, or over an objection', () => {
  const sent = forAnySession((page, _, before) => {
    for (const { card, answer, at, gesture } of page.sent.slice(before.sent)) {
      expect(card.isSending).toBeFalsy();
      if (answer.choiceId === 'no') continue;
      expect(card.unseenPages).toBe(0);
      if (gesture === 'shortcut') expect(at - card.newAt).toBeGreaterThanOrEqual(400);
      expect(card.draft.notes?.no?.trim() ?? '').toBe('');
      if (card.dangers?.length || answer.choiceId !== 'yes')
        expect(['pointer', 'button']).toContain(gesture);
    }
  });
  const yeses = sent.filter(({ answer }) => answer.choiceId !== 'no');
  expect(new Set(yeses.map(({ gesture }) => gesture)).size, 'all four gestures').toBe(4);
});

test('a press is taken, or refused with a reason that the page shows', () => {
  const reasons = new Set<string>();
  forAnySession((page, _, before) => {
    for (const { input, effect, notice } of page.log.slice(before.logged)) {
      if (effect.type === 'refuse') expect(notice).toBe(effect.reason);
      if (effect.type === 'refuse') reasons.add(effect.reason);
      if (effect.type === 'confirm') expect(notice).toContain(effect.action.label);
      if (input.type === 'press') expect(effect.type).toMatch(/send|refuse/);
      if (input.type !== 'key' || effect.type !== 'pass' || input.focus.on === 'box') continue;
      // Outside a box, the browser is left only the keys that it has a use for.
      const { key, focus, card } = input;
      const isClick = key.name === 'enter' && !key.ctrl && (focus.on === 'button' || !card);
      expect(isClick || key.name === 'escape' || ('text' in key && key.text === ' ')).toBe(true);
    }
    // Each letter that waited has had its result, but for one that still waits.
    const isHeld = ({ input, effect }: (typeof page.log)[number]) =>
      effect.type === 'hold' && input.type === 'key' && !input.key.isRepeat;
    const results = page.log.slice(page.log.findLastIndex(isHeld) + 1);
    if (page.log.some(isHeld) && page.state.phase.name !== 'letter')
      expect(results.some(({ effect }) => /send|refuse|confirm/.test(effect.type))).toBe(true);
  });
  expect(reasons.size).toBeGreaterThan(12);
});
