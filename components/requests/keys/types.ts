import type { Draft } from '@/lib/model/draft';
import type { Choice, Question } from '@/lib/model/request';
import type { TypedRun } from './typed-run';
import type { Cause, Gesture, Wait } from './waits';

/** One of a card's buttons that sends something. */
export interface Action extends Pick<Choice, 'id' | 'label' | 'role'> {
  /** It lets the agent go ahead, so all of the card must have been on screen. */
  isYes?: boolean;
  isSending?: boolean;
  /** What is missing before it can be sent, as a sentence. */
  lacks?: string;
  /** Its note holds text. */
  hasNote?: boolean;
}

/** A card as it stands at the moment of a press. */
export interface Card {
  id: string;
  actions: Action[];
  /** Characters are text here, so Enter and Delete answer instead of A and D. */
  takesText?: boolean;
  hasBox?: boolean;
  canJoinBatch?: boolean;
  form?: { questions: Question[]; draft: Draft };
  dangers?: string[];
  /** What has never been on screen: `text` that scrolling would show, or only `folds`. */
  unseen?: 'text' | 'folds';
  /** Its buttons are scrolled out of the window. */
  isOutOfView?: boolean;
}

export type Key = { isRepeat?: boolean } & (
  | { name: 'character'; text: string; shortcut: string }
  /** Text that comes by another route: an accent, an input method, or pasting. */
  | { name: 'compose' }
  | { name: 'enter'; ctrl: boolean; shift: boolean }
  | { name: 'escape' | 'delete' | 'backspace' | 'other' }
);

/** Where in a card the focus is. An option counts as the card, and a link as a button. */
export type Focus =
  | { on: 'card' | 'button'; question?: number }
  /** `sends` is the action that the box is a note of. By default it belongs to the plain yes. */
  | { on: 'box'; sends?: string; enterSends?: boolean };

export interface Press {
  card: Card;
  action: Action;
  gesture: Gesture;
  /** From a held key, or the second click of a double click. */
  isRepeat?: boolean;
  /** The person chose the separate button that accepts the rest unread. */
  acceptsUnread?: boolean;
}

export type Phase =
  | { name: 'idle' }
  /** A letter waits to see whether it begins a word. */
  | { name: 'letter'; card: string; action: string; until: number }
  /** A character such as X has just done its job, so a letter that follows at once makes a word. */
  | { name: 'typed'; until: number }
  /** Text is being typed where no box takes it. */
  | { name: 'stray'; until: number }
  /** A key has just sent an answer, and may bounce. */
  | { name: 'answered'; until: number }
  /** Digits have picked options of the question in focus, and may yet turn out to begin a text. */
  | { name: 'picking'; card: string; run: TypedRun; until: number }
  /** A button that no single key may press has the focus, and Enter presses it. */
  | { name: 'confirming'; card: string; action: string; prompt: string };

export interface State {
  phase: Phase;
  waits: Wait[];
  /** Why the last press was refused. */
  refusal?: { reason: string; until: number };
  /** The last answer came from the keyboard, and nothing has been clicked since. */
  isKeying: boolean;
}

export type Input =
  | { type: 'key'; key: Key; focus: Focus; card?: Card }
  | ({ type: 'press' } & Press)
  /** Time has passed. `card` is the one for which a letter waits, if it is still there. */
  | { type: 'tick'; card?: Card }
  | { type: 'disturbed'; cards: string[]; cause: Cause; action?: string; hasPointer?: boolean }
  /** The person chose a place, so whatever they were typing has ended. */
  | { type: 'navigated'; by: 'key' | 'pointer' };

/** What the page must do. */
export type Effect =
  /** The input was no press of ours. A key is left to the browser. */
  | { type: 'pass' }
  /** A letter was taken, and a later tick brings its result. */
  | { type: 'hold' }
  | { type: 'send' | 'confirm'; action: Action }
  /** `remedy` shows the next page, the card's buttons, or the input that is missing. */
  | { type: 'refuse'; reason: string; action?: Action; remedy?: 'page' | 'scroll' | 'complete' }
  /** The focus goes to a question: to its box, to an option, or else to all of it. */
  | { type: 'edit'; replies: Draft['replies']; question: number; focus?: 'box' | number }
  /** The focus goes to a text box, where the key then lands. */
  | { type: 'write'; question?: number }
  | { type: 'focus-card' | 'select' };

export interface Transition {
  state: State;
  effect: Effect;
}
