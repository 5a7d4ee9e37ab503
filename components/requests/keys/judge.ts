import { IDLE, LOOKED_LIKE_TYPING, ON_ITS_WAY, REPEATED, refuse, take } from './state';
import type { Phase, Press, State, Transition } from './types';
import { BOUNCE_MS, reasonToWait, withWaits } from './waits';

/** Why a press cannot have been meant for this card as it stands, if it cannot. */
export function reasonTooSoon(state: State, press: Press, now: number): string | undefined {
  const { card, action, gesture } = press;
  if (card.actions.some(({ isSending }) => isSending)) return ON_ITS_WAY;
  if (state.phase.name === 'stray') return LOOKED_LIKE_TYPING;
  if (press.isRepeat || state.phase.name === 'answered') return REPEATED;
  return reasonToWait(state.waits, { card: card.id, action: action.id, gesture }, now);
}

/** The one rule for every way of answering. */
export function judge(state: State, press: Press, now: number): Transition {
  const { card, action, gesture } = press;
  const tooSoon = reasonTooSoon(state, press, now);
  if (tooSoon) return refuse(state, { reason: tooSoon }, now);
  if (action.lacks) return refuse(state, { reason: action.lacks, action, remedy: 'complete' }, now);

  const objection = card.actions.find(({ isYes, hasNote }) => hasNote && !isYes);
  if (action.isYes && objection) {
    const reason = `Not taken: you wrote a note for “${objection.label}”, and “${action.label}” would not send it. Send the note, or erase it.`;
    return refuse(state, { reason }, now);
  }

  const remedy = remedyFor(press);
  if (remedy) {
    const waits = withWaits(state.waits, [{ card: card.id, cause: 'paged' }], now);
    const reason = `Not taken: ${remedy === 'page' ? 'there was more to read' : 'the card was out of view'}. Press again.`;
    return refuse({ ...state, waits }, { reason, action, remedy }, now);
  }

  const isOnButton = gesture === 'pointer' || gesture === 'button';
  const isWeighty = action.isYes && (action.role === 'other' || Boolean(card.dangers?.length));
  return isWeighty && !isOnButton ? askToConfirm(state, press, now) : send(state, press, now);
}

function remedyFor({ card, action, gesture, acceptsUnread }: Press): 'page' | 'scroll' | undefined {
  if (acceptsUnread) return undefined;
  if (action.isYes && card.unseen) return 'page';
  // A key cannot point at its button, so even a no first shows what is not folded away.
  if (gesture === 'shortcut' && action.role === 'refuse' && card.unseen === 'text') return 'page';
  return card.isOutOfView && gesture !== 'box' ? 'scroll' : undefined;
}

function askToConfirm(state: State, { card, action }: Press, now: number): Transition {
  const dangers = card.dangers?.map((danger) => `${danger}. `).join('') ?? '';
  const prompt = `${dangers}Press Enter for “${action.label}”, or Esc to go back.`;
  const cause = action.role === 'other' ? 'offered' : 'warned';
  const waits = withWaits(state.waits, [{ card: card.id, action: action.id, cause }], now);
  const phase: Phase = { name: 'confirming', card: card.id, action: action.id, prompt };
  return take({ ...state, waits }, { type: 'confirm', action }, phase);
}

function send(state: State, { action, gesture }: Press, now: number): Transition {
  const isKeying = gesture !== 'pointer';
  // A letter that waits for another card is still owed its result.
  const before = state.phase.name === 'letter' ? state.phase : undefined;
  const after: Phase = isKeying ? { name: 'answered', until: now + BOUNCE_MS } : IDLE;
  return take({ ...state, isKeying }, { type: 'send', action }, before ?? after);
}
