import type { Draft } from '@/lib/model/draft';
import type { AgentRequest, Answer } from '@/lib/model/request';
import { draftReply, withWords } from '../../body/replies';
import { transition } from '../machine';
import { actionOf } from '../request-actions';
import { INITIAL_STATE, nextDeadline, noticeOf } from '../state';
import type { Card, Effect, Focus, Input, Key } from '../types';
import type { Cause, Gesture } from '../waits';

export interface SimulatedCard {
  id: string;
  request: AgentRequest;
  dangers?: string[];
  draft: Draft;
  /** How many screens of it have never been shown. */
  unseenPages: number;
  /** When it last showed something that it had not shown before. */
  newAt: number;
  isSending?: boolean;
}

export interface Sent {
  card: SimulatedCard;
  answer: Answer;
  at: number;
  gesture: Gesture;
}

const NAMED: Record<string, Key> = {
  Enter: { name: 'enter', ctrl: false, shift: false },
  'Ctrl+Enter': { name: 'enter', ctrl: true, shift: false },
  'Ctrl+Shift+Enter': { name: 'enter', ctrl: true, shift: true },
  Escape: { name: 'escape' },
  Delete: { name: 'delete' },
};

/** For tests: a page of cards around the machine, with a clock of its own and no DOM. */
export class SimulatedPage {
  state = INITIAL_STATE;
  now = 0;
  cards: SimulatedCard[] = [];
  focused?: SimulatedCard;
  /** `question` is that of a box too, and `button` the action whose button has the focus. */
  focus: Focus & { question?: number; button?: string } = { on: 'card' };
  /** Each card is a copy, as it stood when its answer went out. */
  readonly sent: Sent[] = [];
  /** Every effect, with what the page said straight after it. */
  readonly log: { input: Input; effect: Effect; notice?: string }[] = [];
  #arrivals = 0;

  get notice(): string | undefined {
    return noticeOf(this.state);
  }

  arrive(request: AgentRequest, more: Partial<SimulatedCard> = {}): SimulatedCard {
    const id = String(++this.#arrivals);
    const card = { id, request, draft: {}, unseenPages: 0, newAt: this.now, ...more };
    this.cards.push(card);
    this.disturb(card, 'arrived');
    if (!this.focused) this.#handTo(card);
    return card;
  }

  leave(card: SimulatedCard): void {
    this.cards = this.cards.filter((other) => other !== card);
    for (const other of this.cards) this.disturb(other, 'moved');
    if (card === this.focused) this.#handTo(this.cards[0]);
  }

  change(card: SimulatedCard, unseenPages: number): void {
    Object.assign(card, { unseenPages, newAt: this.now });
    this.disturb(card, 'changed');
  }

  scroll(card: SimulatedCard): void {
    if (card.unseenPages === 0) return;
    Object.assign(card, { unseenPages: card.unseenPages - 1, newAt: this.now });
    this.disturb(card, 'revealed');
  }

  disturb(card: SimulatedCard, cause: Cause): void {
    this.#dispatch({ type: 'disturbed', cards: [card.id], cause }, card);
  }

  goTo(card: SimulatedCard): void {
    this.#dispatch({ type: 'navigated', by: 'key' });
    this.focused = card;
    this.focus = { on: 'card' };
  }

  wait(ms: number): void {
    const end = this.now + ms;
    while (nextDeadline(this.state) <= end) {
      this.now = nextDeadline(this.state);
      const { phase } = this.state;
      const card = this.cards.find(({ id }) => phase.name === 'letter' && phase.card === id);
      this.#dispatch({ type: 'tick', card: card && describe(card) }, card);
    }
    this.now = end;
  }

  type(text: string, pause = 0): void {
    for (const character of text) {
      this.press(character);
      this.wait(pause);
    }
  }

  press(name: string, isRepeat = false): void {
    const key = NAMED[name] ?? { name: 'character', text: name, shortcut: name.toLowerCase() };
    const card = this.focused;
    const input = { key: { ...key, isRepeat }, focus: this.focus, card: card && describe(card) };
    const { type } = this.#dispatch({ type: 'key', ...input }, card);
    if (!card || (type !== 'pass' && type !== 'write')) return;
    // What the browser does with a key that is left to it.
    if (this.focus.on === 'box' && key.name === 'character') this.#insert(card, key.text);
    else if (this.focus.button && ['Enter', ' '].includes(name))
      this.click(card, this.focus.button, 'button');
  }

  click(card: SimulatedCard, id: string, gesture: Gesture = 'pointer', isRepeat = false): void {
    if (gesture === 'pointer') this.#dispatch({ type: 'navigated', by: 'pointer' });
    const described = describe(card);
    const action = described.actions.find((each) => each.id === id);
    if (action) this.#dispatch({ type: 'press', card: described, action, gesture, isRepeat }, card);
  }

  #handTo(card: SimulatedCard | undefined): void {
    this.focused = card;
    this.focus = { on: 'card' };
    if (card) this.disturb(card, 'handed');
  }

  #insert(card: SimulatedCard, text: string): void {
    const { request, draft } = card;
    const question = request.kind === 'question' && request.questions[this.focus.question ?? 0];
    if (!question) draft.notes = { no: (draft.notes?.no ?? '') + text };
    else draft.replies = withWords(question, draft, draftReply(question, draft).ownWords + text);
  }

  #dispatch(input: Input, card?: SimulatedCard): Effect {
    const before = this.state.phase;
    const { state, effect } = transition(this.state, input, this.now);
    this.state = state;
    this.log.push({ input, effect, notice: this.notice });
    if (before.name === 'confirming' && state.phase !== before && effect.type !== 'pass')
      this.focus = { on: 'card' };
    if (card) this.#carryOut(card, effect, input.type === 'press' ? input.gesture : undefined);
    return effect;
  }

  #carryOut(card: SimulatedCard, effect: Effect, gesture?: Gesture): void {
    const ownWords = { on: 'box', enterSends: true } as const;
    if (effect.type === 'send') this.#send(card, effect.action.id, gesture);
    if (effect.type === 'refuse' && effect.remedy === 'page') this.scroll(card);
    if (effect.type === 'focus-card') this.focus = { on: 'card' };
    if (effect.type === 'confirm') {
      this.focused = card;
      this.focus = { on: 'button', button: effect.action.id };
    }
    if (effect.type === 'edit') {
      card.draft = { ...card.draft, replies: effect.replies };
      const { question } = effect;
      this.focus = effect.focus === 'box' ? { ...ownWords, question } : { on: 'card', question };
    }
    if (effect.type === 'write') {
      const { question } = effect;
      this.focus = question === undefined ? { on: 'box', sends: 'no' } : { ...ownWords, question };
    }
  }

  #send(card: SimulatedCard, id: string, gesture?: Gesture): void {
    const choice = card.request.choices.find((each) => each.id === id);
    const answer = choice && actionOf(card.request, choice, card.draft).answer;
    if (!answer) throw new Error(`“${id}” was sent, and has no answer.`);
    gesture ??= this.focus.on === 'box' ? 'box' : 'shortcut';
    this.sent.push({ card: structuredClone(card), answer, at: this.now, gesture });
    card.isSending = true;
    this.focused = this.cards.find(({ isSending }) => !isSending) ?? card;
    this.focus = { on: 'card' };
  }
}

function describe({ id, request, draft, dangers, unseenPages, isSending }: SimulatedCard): Card {
  return {
    id,
    dangers,
    actions: request.choices.map((choice) => ({ ...actionOf(request, choice, draft), isSending })),
    takesText: request.kind !== 'approval',
    hasBox: request.kind === 'plan',
    form: request.kind === 'question' ? { questions: request.questions, draft } : undefined,
    unseen: unseenPages > 0 ? 'text' : undefined,
  };
}
