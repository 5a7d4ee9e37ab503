import { signal } from '@preact/signals';

/** Longer than it takes to abort a click or a key press that was meant for what was there before. */
export const SETTLE_MS = 400;
/** How long a letter waits to see whether it begins a word. */
export const LETTER_WAIT_MS = 300;
/** Characters closer together than this are one piece of typing. */
export const TYPING_PAUSE_MS = 1_500;

/** Whether a card has been left alone for long enough that a press must be meant for it. */
export class Steadiness {
  readonly unsteady = signal(true);
  #until = 0;
  #timer?: ReturnType<typeof setTimeout>;
  #held?: () => void;

  get isHolding(): boolean {
    return this.#held !== undefined;
  }

  /** Ignores presses for a while, and drops the one that is held. */
  disturb(ms = SETTLE_MS): void {
    const now = performance.now();
    this.#until = Math.max(this.#until, now + ms);
    this.stop();
    this.unsteady.value = true;
    this.#timer = setTimeout(() => this.#settle(), this.#until - now);
  }

  /** Makes a press after a short wait, unless anything disturbs the card first. */
  hold(press: () => void): void {
    if (this.unsteady.peek()) {
      this.disturb();
      return;
    }
    this.disturb(LETTER_WAIT_MS);
    this.#held = press;
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#held = undefined;
  }

  #settle(): void {
    const press = this.#held;
    this.stop();
    this.unsteady.value = false;
    press?.();
  }
}
