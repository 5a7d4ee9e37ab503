import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isTextBox, shortcutOf } from '../requests/keys/keyboard';
import { report } from '../ui/status-line';

function titleOf(row: Element | null | undefined): HTMLElement | undefined {
  return row?.querySelector<HTMLElement>('.session-title') ?? undefined;
}

function goTo(row: Element | undefined): void {
  titleOf(row)?.focus({ preventScroll: true });
  row?.querySelector('.session-summary')?.scrollIntoView({ block: 'nearest' });
}

function setUnfolded(row: Element, isUnfolded: boolean): void {
  const title = titleOf(row);
  title?.focus({ preventScroll: true });
  if (title?.ariaExpanded !== String(isUnfolded)) title?.click();
}

/** Unfolds a row, and uses one of its controls once they have been drawn. */
function withControl(row: Element, selector: string, use: 'focus' | 'click', lack: string): void {
  setUnfolded(row, true);
  queueMicrotask(() => {
    const control = row.querySelector<HTMLElement>(selector);
    if (control) control[use]();
    else report(lack, true);
  });
}

/** What each key does to the row that has the focus. */
const ROW_KEYS: Record<string, (row: Element) => void> = {
  arrowright: (row) => setUnfolded(row, true),
  arrowleft: (row) => setUnfolded(row, false),
  r(row): void {
    const request = row.querySelector<HTMLElement>('.asks');
    if (request) request.click();
    else withControl(row, 'textarea', 'focus', 'This session cannot take a message now.');
  },
  // The button asks before it stops anything.
  s: (row) => withControl(row, '[data-stops]', 'click', 'This session cannot be stopped now.'),
  t(row): void {
    const button = row.querySelector<HTMLElement>('.to-terminal button');
    if (button) button.click();
    else report('The window of this session’s terminal is not known.', true);
  },
};

/** Returns false if the browser should go on to do what it does with the key. */
function onKey(event: KeyboardEvent, board: HTMLElement): boolean {
  const target = event.target as HTMLElement;
  const search = board.querySelector<HTMLInputElement>('[type=search]');
  const rows = [...board.querySelectorAll('.session')];
  const row = target.closest('.session');
  const key = shortcutOf(event) ?? '';
  const leavesSearch = target === search && ['ArrowDown', 'Enter'].includes(event.key);
  const index = row ? rows.indexOf(row) : -1;

  if (event.isComposing) return false;
  if (leavesSearch || key === 'arrowdown') goTo(rows[index + 1]);
  else if (key === 'arrowup' && index > 0) goTo(rows[index - 1]);
  else if (key === 'arrowup' || key === '/') search?.select();
  else if (row && event.key === 'Escape' && isTextBox(target)) goTo(row);
  else if (row && Object.hasOwn(ROW_KEYS, key) && !event.repeat) ROW_KEYS[key]?.(row);
  else {
    // Any other text starts a search. Otherwise the first R or T in it would act on a session.
    if (key && /^[\p{L}\p{N}]$/u.test(event.key) && !event.repeat) search?.select();
    return false;
  }
  return true;
}

/** The board's keys. The focus follows a session whose row moves to another group. */
export function useBoardKeys(board: RefObject<HTMLElement | null>): void {
  const focused = useRef<string>(undefined);

  useLayoutEffect(() => {
    const listening = new AbortController();
    function onKeyDown(event: KeyboardEvent): void {
      if (board.current && onKey(event, board.current)) event.preventDefault();
    }
    addEventListener('keydown', onKeyDown, listening);
    return () => listening.abort();
  }, []);

  // During a render, the page still holds what the last one drew.
  focused.current = document.activeElement?.closest<HTMLElement>('.session')?.dataset.session;
  useLayoutEffect(() => {
    if (!focused.current || document.activeElement !== document.body) return;
    const row = board.current?.querySelector(`[data-session="${CSS.escape(focused.current)}"]`);
    titleOf(row)?.focus({ preventScroll: true });
  });
}
