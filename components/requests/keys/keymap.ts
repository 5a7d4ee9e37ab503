import { judge, reasonTooSoon } from './judge';
import { IDLE, ON_ITS_WAY, pass, REPEATED, refuse, stray, take } from './state';
import { onText } from './text-keys';
import type { Action, Card, Focus, Input, Key, Phase, Press, State, Transition } from './types';
import { LETTER_WAIT_MS } from './waits';

type Enter = Extract<Key, { name: 'enter' }>;

/** Characters that the page or the browser acts on, wherever the focus is. */
const PAGE_KEYS = ['b', '?', ' '];
const NO_CARD = 'Ignored: no card has the focus. The arrow keys go to one.';

/** What a key means where the focus is. */
export function onKey(state: State, input: Input & { type: 'key' }, now: number): Transition {
  const { key, focus, card } = input;
  const { phase } = state;
  if (key.name === 'other')
    return pass(state, phase.name === 'letter' || phase.name === 'stray' ? phase : IDLE);
  if (card && focus.on === 'box') return onBoxKey(state, card, focus, key, now);
  if (key.name === 'escape') {
    if (phase.name === 'letter')
      return refuse({ ...state, phase: IDLE }, { reason: 'Cancelled.' }, now);
    return phase.name === 'confirming' ? take(state, { type: 'focus-card' }) : pass(state);
  }
  if (phase.name === 'letter' && key.isRepeat) return { state, effect: { type: 'hold' } };
  if (phase.name === 'stray' && !card) return stray(state, now, NO_CARD);
  if (phase.name === 'letter' || phase.name === 'stray') return stray(state, now);
  if (!card) return onLooseKey(state, key, now);

  switch (key.name) {
    case 'enter':
      return onEnter(state, card, focus, key, now);
    case 'delete':
      if (!card.takesText) return refuse(state, { reason: 'Not taken: D denies.' }, now);
      return pressOn(state, card, actionFor(card, 'refuse'), key, now);
    case 'backspace':
      return card.takesText ? pass(state, IDLE) : stray(state, now);
  }
  const text = key.name === 'character' ? key.text : '';
  if (isSending(card)) return stray(state, now, ON_ITS_WAY);
  if (text === ' ' && phase.name === 'confirming') return stray(state, now);
  const question = focus.on === 'box' ? undefined : focus.question;
  if (card.takesText) return onText(state, card, { text, question, isRepeat: key.isRepeat }, now);
  return key.name === 'character' ? onLetter(state, card, key, now) : stray(state, now);
}

function isSending({ actions }: Card): boolean {
  return actions.some((action) => action.isSending);
}

function actionFor({ actions }: Card, role: Action['role']): Action | undefined {
  return actions.find((action) => action.role === role);
}

/** The first lasting grant, or the one after that which is on offer. */
function nextGrant({ phase }: State, { actions }: Card): Action | undefined {
  const grants = actions.filter(({ role, isYes }) => role === 'other' && isYes);
  const offered = grants.findIndex(({ id }) => phase.name === 'confirming' && phase.action === id);
  return grants[(offered + 1) % grants.length];
}

function noSuchAnswer(state: State, now: number): Transition {
  return refuse(state, { reason: 'Not taken: this card has no such answer.' }, now);
}

function pressOn(
  state: State,
  card: Card,
  action: Action | undefined,
  { isRepeat }: Key,
  now: number,
  gesture: Press['gesture'] = 'shortcut',
): Transition {
  const ended = state.phase.name === 'picking' ? { ...state, phase: IDLE } : state;
  return action ? judge(ended, { card, action, gesture, isRepeat }, now) : noSuchAnswer(ended, now);
}

function onBoxKey(
  state: State,
  card: Card,
  box: Focus & { on: 'box' },
  key: Key,
  now: number,
): Transition {
  // A letter that waits is still owed its result. Anything else has ended.
  const phase = state.phase.name === 'letter' ? state.phase : IDLE;
  if (key.name === 'escape') return take(state, { type: 'focus-card' }, phase);
  if (key.name === 'enter' && !key.shift && (key.ctrl || box.enterSends)) {
    const noted = card.actions.find(({ id }) => id === box.sends);
    return pressOn(state, card, noted ?? actionFor(card, 'accept'), key, now, 'box');
  }
  return isSending(card) ? stray(state, now, ON_ITS_WAY) : pass(state, phase);
}

function onEnter(state: State, card: Card, focus: Focus, key: Enter, now: number): Transition {
  if (key.ctrl) {
    const action = key.shift ? nextGrant(state, card) : actionFor(card, 'accept');
    return pressOn(state, card, action, key, now);
  }
  if (focus.on === 'button')
    return key.isRepeat ? refuse(state, { reason: REPEATED }, now) : pass(state);
  if (card.takesText && !key.shift)
    return pressOn(state, card, actionFor(card, 'accept'), key, now);
  const hint = card.takesText ? 'Enter alone answers' : 'A or Ctrl+Enter allows';
  return refuse(state, { reason: `Not taken: ${hint}.` }, now);
}

/** On an approval a letter is a command, unless it turns out to begin a word. */
function onLetter(
  state: State,
  card: Card,
  { shortcut, isRepeat }: Key & { name: 'character' },
  now: number,
): Transition {
  const until = now + LETTER_WAIT_MS;
  const typed: Phase = { name: 'typed', until };
  if (PAGE_KEYS.includes(shortcut)) return pass(state, typed);
  if (!['a', 'd', 'g', 'x'].includes(shortcut)) return stray(state, now);
  if (isRepeat) return refuse(state, { reason: REPEATED }, now);
  if (shortcut === 'x') {
    const reason = 'Not taken: this card needs an answer of its own.';
    return card.canJoinBatch
      ? take(state, { type: 'select' }, typed)
      : refuse({ ...state, phase: typed }, { reason }, now);
  }
  if (state.phase.name === 'typed') return stray(state, now);
  const role = shortcut === 'a' ? 'accept' : 'refuse';
  const action = shortcut === 'g' ? nextGrant(state, card) : actionFor(card, role);
  if (!action) return noSuchAnswer(state, now);
  const tooSoon = reasonTooSoon(state, { card, action, gesture: 'shortcut' }, now);
  if (tooSoon) return refuse(state, { reason: tooSoon }, now);
  const phase: Phase = { name: 'letter', card: card.id, action: action.id, until };
  return take(state, { type: 'hold' }, phase);
}

/** Typing that begins on no card must not end on one that arrives meanwhile. */
function onLooseKey(state: State, key: Key, now: number): Transition {
  const isForPage =
    key.name === 'character' ? PAGE_KEYS.includes(key.shortcut) : key.name === 'enter' && !key.ctrl;
  return isForPage ? pass(state) : stray(state, now, NO_CARD);
}
