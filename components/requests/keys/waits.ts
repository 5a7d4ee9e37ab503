/** A click, Enter on the focused button, Enter in a text box, or a key pressed on the card. */
export type Gesture = 'pointer' | 'button' | 'box' | 'shortcut';

/** Longer than it takes to abort a click or a key press that was meant for what was there before. */
export const SETTLE_MS = 400;
/** How long a letter waits to see whether it begins a word. */
export const LETTER_WAIT_MS = 300;
/** Characters closer together than this are one piece of typing. */
export const TYPING_PAUSE_MS = 1_500;
/** Two presses closer together than this are one slip of the finger. */
export const BOUNCE_MS = 150;

interface Rule {
  reason: string;
  ms?: number;
  /** The one gesture that it holds back. By default it holds back all. */
  only?: Gesture;
}

/** Each reason why a press may have been meant for something other than what is there now. */
const RULES = {
  arrived: { reason: 'this card had only just appeared' },
  changed: { reason: 'this card had just changed' },
  handed: { reason: 'the keys had only just come to this card' },
  paged: { reason: 'this part of the card had only just come into view' },
  // A key is aimed by the focus, which a move leaves alone.
  moved: { reason: 'this card had just moved', only: 'pointer' },
  // A click is aimed by eye, wherever the person has scrolled to.
  revealed: { reason: 'this card had only just come into view', only: 'shortcut' },
  warned: { reason: 'the warning had only just appeared', ms: BOUNCE_MS },
  offered: { reason: 'that choice had only just appeared' },
} satisfies Record<string, Rule>;

export type Cause = keyof typeof RULES;

/** A time during which a card, or one of its actions, takes no press. */
export interface Wait {
  card: string;
  action?: string;
  cause: Cause;
  until: number;
}

export function withWaits(waits: Wait[], added: Omit<Wait, 'until'>[], now: number): Wait[] {
  const until = ({ ms = SETTLE_MS }: Rule): number => now + ms;
  return [...waits, ...added.map((wait) => ({ ...wait, until: until(RULES[wait.cause]) }))];
}

/** Why this press must wait, if it must. */
export function reasonToWait(
  waits: Wait[],
  press: { card: string; action: string; gesture: Gesture },
  now: number,
): string | undefined {
  const holdsBack = ({ only = press.gesture }: Rule): boolean => only === press.gesture;
  const wait = waits.find(
    ({ card, action = press.action, cause, until }) =>
      card === press.card && action === press.action && until > now && holdsBack(RULES[cause]),
  );
  return wait && `Not taken: ${RULES[wait.cause].reason}. Press again.`;
}
