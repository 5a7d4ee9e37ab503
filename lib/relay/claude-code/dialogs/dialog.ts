// The life of one request of Claude Code's. All times are on a monotonic clock.
import type { Screen } from './screen';

/** How long a request may be kept from the terminal, for the sake of a person at the browser. */
export const HOLD_MS = 20_000;
/** The status flickers for up to this long: between two dialogs, and while another hook decides. */
export const FLICKER_MS = 150;
/** By now a hook has its dialog, and a dialog has its hook, if either ever will. */
export const OVERDUE_MS = 2_000;

export type Dialog =
  /** A hook called, and nobody is known to be asked. */
  | { phase: 'unconfirmed' }
  /** The hook was let go, and still nobody is known to be asked. */
  | { phase: 'unseen' }
  /** The terminal asks too. */
  | { phase: 'shown' }
  /** Only the browser asks, because the terminal shows nothing while the hook waits. */
  | { phase: 'held'; until: number; lastKeyAt?: number }
  /** The hook was let go, and the terminal is about to ask. */
  | { phase: 'handed-over' }
  /** The hook has gone, which a no in the terminal causes. The status has yet to tell. */
  | { phase: 'hung-up'; since: number }
  | { phase: 'terminal-only' }
  | { phase: 'settled' };

/** What never changes about a request. */
export interface Ask {
  startedAt: number;
  /** Until then a hook of the user's own may decide it, with nobody asked. */
  confirmAt: number;
  isAttended: boolean;
  /** When the terminal shows it: beside the hook, only after the hook, or either. */
  shown: 'beside-hook' | 'after-hook' | 'either';
}

export interface Surroundings {
  now: number;
  screen: Screen;
  /** Another request accounts for what the terminal shows. */
  hasRival: boolean;
  /** A person is at a browser. */
  isWatched: boolean;
  lastKeyAt?: number;
}

/** `release`: the hook has gone, or is of no use. `end`: the request was answered, or its call or turn went on. */
export type DialogEvent = 'tick' | 'release' | 'end';

const SETTLED: Dialog = { phase: 'settled' };

export function holdsHook({ phase }: Dialog): boolean {
  return phase === 'unconfirmed' || phase === 'shown' || phase === 'held';
}

/** Whether a person is being asked. */
export function counts({ phase }: Dialog): boolean {
  return phase !== 'unconfirmed' && phase !== 'unseen' && phase !== 'settled';
}

function steadily(shows: Screen['shows'], { screen, now }: Surroundings): boolean {
  return screen.shows === shows && now - screen.since >= FLICKER_MS;
}

/** Whether the request on the screen can be this one while its hook waits. */
function canBeOnScreen({ shown }: Ask, { hasRival }: Surroundings): boolean {
  return shown === 'beside-hook' || (shown === 'either' && !hasRival);
}

function hold({ now, lastKeyAt }: Surroundings): Dialog {
  return { phase: 'held', until: now + HOLD_MS, lastKeyAt };
}

function confirm(dialog: Dialog, ask: Ask, around: Surroundings): Dialog {
  const { now, screen } = around;
  const age = now - ask.startedAt;
  const isDue = now >= ask.confirmAt;
  if (age < FLICKER_MS) return dialog;
  if (screen.shows === 'request' && canBeOnScreen(ask, around))
    return isDue && steadily('request', around) ? { phase: 'shown' } : dialog;
  if (!ask.isAttended) return { phase: 'unseen' };
  if (ask.shown !== 'beside-hook') {
    if (!around.isWatched) return { phase: 'unseen' };
    return isDue ? hold(around) : dialog;
  }
  if (screen.shows === 'unknown') return isDue ? { phase: 'shown' } : dialog;
  return age < OVERDUE_MS ? dialog : { phase: 'unseen' };
}

function tick(dialog: Dialog, ask: Ask, around: Surroundings): Dialog {
  const { now, screen } = around;
  const isAnswered = steadily('no-dialog', around) || steadily('menu', around);
  const mustBeAsked = screen.shows === 'unknown' && ask.isAttended;
  switch (dialog.phase) {
    case 'unconfirmed':
      return confirm(dialog, ask, around);
    case 'unseen': {
      const isAsked = now >= ask.confirmAt && (mustBeAsked || steadily('request', around));
      return isAsked ? { phase: 'terminal-only' } : dialog;
    }
    case 'shown':
      if (isAnswered) return SETTLED;
      return canBeOnScreen(ask, around) ? dialog : tick(hold(around), ask, around);
    case 'held': {
      if (steadily('request', around) && canBeOnScreen(ask, around)) return { phase: 'shown' };
      const isAtTerminal = around.lastKeyAt !== dialog.lastKeyAt;
      const mayHold = around.isWatched && !isAtTerminal && now < dialog.until;
      return mayHold ? dialog : { phase: 'handed-over' };
    }
    case 'handed-over':
      return screen.shows === 'request' ? { phase: 'terminal-only' } : dialog;
    case 'hung-up':
      if (now - dialog.since < FLICKER_MS) return dialog;
      return screen.shows === 'request' ? { phase: 'terminal-only' } : SETTLED;
    case 'terminal-only':
      return isAnswered ? SETTLED : dialog;
    case 'settled':
      return dialog;
  }
}

export function nextDialog(
  dialog: Dialog,
  event: DialogEvent,
  ask: Ask,
  around: Surroundings,
): Dialog {
  if (event === 'end') return SETTLED;
  if (event === 'tick') return tick(dialog, ask, around);
  if (dialog.phase === 'unconfirmed') return { phase: 'unseen' };
  if (dialog.phase === 'held') return { phase: 'handed-over' };
  return dialog.phase === 'shown' ? { phase: 'hung-up', since: around.now } : dialog;
}
