import type { Status } from '../status-file';

/**
 * What a terminal shows, and since when. A `menu` is one that the person opened, such as /model.
 * `unknown` is for a session without a status file.
 */
export interface Screen {
  shows: 'unknown' | 'no-dialog' | 'menu' | 'request';
  since: number;
  /** For a question that the status file does not show: the last key before it came. */
  keyBefore?: number;
}

export type ScreenEvent =
  /** `couldBeMenu` is false if no key of the person's can have opened a dialog. */
  | { type: 'status'; status: Pick<Status, 'status' | 'waitingFor'>; couldBeMenu: boolean }
  /** Claude Code's own notice that it has waited for the person for some seconds. */
  | { type: 'notification'; lastKeyAt?: number }
  | { type: 'key'; lastKeyAt?: number }
  /** A request has ended, so the status may be a moment behind. */
  | { type: 'request-ended' };

/** A notification comes after 6 s of waiting, so one that closely follows a change is out of date. */
const NOTIFIED_AFTER_MS = 3_000;

export function nextScreen(screen: Screen, event: ScreenEvent, now: number): Screen {
  const show = (shows: Screen['shows']): Screen => ({
    shows,
    since: shows === screen.shows ? screen.since : now,
  });
  switch (event.type) {
    case 'status': {
      const { status, waitingFor } = event.status;
      if (status !== 'waiting') return show('no-dialog');
      const isMenu = waitingFor === 'dialog open' && event.couldBeMenu;
      return show(isMenu ? 'menu' : 'request');
    }
    case 'notification': {
      const isCurrent = screen.shows !== 'unknown' && now - screen.since >= NOTIFIED_AFTER_MS;
      if (!isCurrent || screen.shows === 'request') return screen;
      // The status stays `idle` under the sandbox's question, and a no may leave no trace but its keys.
      const keyBefore = screen.shows === 'no-dialog' ? event.lastKeyAt : undefined;
      return { shows: 'request', since: screen.since, keyBefore };
    }
    case 'key':
      return (screen.keyBefore ?? event.lastKeyAt) === event.lastKeyAt ? screen : show('no-dialog');
    case 'request-ended':
      return screen.shows === 'request' ? { ...screen, since: now } : screen;
  }
}
