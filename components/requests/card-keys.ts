import { report } from '../ui/status-line';
import { isOnScreen, showStart, wasShown } from './in-view';
import { unsettle } from './use-steady';

/** The letters that do something on an approval. Any other means that the person is typing prose. */
const LETTERS = 'adxb';
const TYPING_PAUSE_MS = 1_500;

let typedAt = -Infinity;

export function isTyping({ target }: KeyboardEvent): boolean {
  return (target as Element).matches('textarea, select, input:not([type=checkbox], [type=radio])');
}

/** The key as a shortcut, or nothing if it belongs to a text box or the browser. */
export function shortcutOf(event: KeyboardEvent): string | undefined {
  const { key, code, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey || isTyping(event)) return undefined;
  // On a keyboard without Latin letters, a key goes by its place.
  return (/^[^\p{sc=Latin}\P{L}]$/u.test(key) ? code.replace('Key', '') : key).toLowerCase();
}

function currentQuestion(card: HTMLElement, target: Element): Element | undefined {
  return (
    target.closest('.question') ??
    card.querySelector('[data-unanswered]') ??
    [...card.querySelectorAll('.question')].at(-1)
  );
}

/** Digits stay with a question that takes several options, and move on from one that takes one. */
function pick(card: HTMLElement, option: HTMLInputElement): void {
  const question = option.closest('.question');
  if (!isOnScreen(option)) {
    question?.scrollIntoView({ block: 'start' });
    option.scrollIntoView({ block: 'nearest' });
    return;
  }
  (option.type === 'checkbox' ? option : card).focus({ preventScroll: true });
  option.click();
  const next = option.type === 'checkbox' ? option : question?.nextElementSibling;
  next?.scrollIntoView({ block: 'nearest' });
}

/** The answering control that a key stands for. */
function controlFor(card: HTMLElement, event: KeyboardEvent): HTMLElement | null {
  const target = event.target as HTMLElement;
  const find = (selector: string): HTMLElement | null => card.querySelector(selector);
  const takesText = 'takesText' in card.dataset;
  if (event.key === 'Enter' || event.key === ' ') {
    const { sends, enterSends, role } = target.dataset;
    const forced = event.ctrlKey || event.metaKey;
    if (role) return target;
    if (event.key === ' ' || event.shiftKey) return null;
    if (sends) return forced ? find(`[data-choice="${CSS.escape(sends)}"]`) : null;
    const isAimed = forced || enterSends || target === card || target.matches('input');
    return takesText && isAimed ? find('[data-role=accept]') : null;
  }
  const key = shortcutOf(event);
  if (key === (takesText ? 'delete' : 'd')) return find('[data-role=refuse]');
  return key === 'a' && !takesText ? find('[data-role=accept]') : null;
}

/** Keys work by pressing the controls of the element that has this handler, so they share its guard. */
export function onCardKey(event: KeyboardEvent): void {
  // 229 is all that marks the Enter which ends a conversion, in some input methods.
  if (event.isComposing || event.keyCode === 229) return;
  const card = event.currentTarget as HTMLElement;
  const target = event.target as HTMLElement;
  const key = shortcutOf(event) ?? '';
  const question = currentQuestion(card, target);
  const isLetter = /^\p{L}$/u.test(key);

  if (isLetter && 'takesText' in card.dataset) {
    // The letter then lands in the box.
    (question ?? card).querySelector<HTMLElement>('textarea, [type=text]')?.focus();
    event.stopPropagation();
    return;
  }
  if (isLetter && !LETTERS.includes(key)) typedAt = event.timeStamp;
  if (key === 'x' && !event.repeat) card.querySelector<HTMLElement>('[data-select]')?.click();

  const option = /^[1-9]$/.test(key)
    ? question?.querySelectorAll('input')[Number(key) - 1]
    : undefined;
  const control = option ?? controlFor(card, event);
  if (!control) return;
  event.preventDefault();
  if (event.repeat) return;
  if (isLetter && event.timeStamp - typedAt < TYPING_PAUSE_MS)
    report('Ignored: that looked like typing.');
  // Keys that come too fast for the guard are not decisions, so they keep it up.
  else if (isLetter && control.ariaDisabled === 'true') unsettle(card);
  else if (!isOnScreen(card)) showStart(card);
  else if (option) pick(card, option);
  else if (isOwnChoice(event, control, question) || wasShown(card, control)) control.click();
}

/** Sending what the person typed or picked, or pressing a button in view, needs no more proof of looking. */
function isOwnChoice(
  event: KeyboardEvent,
  control: HTMLElement,
  question: Element | undefined,
): boolean {
  return (
    event.target instanceof HTMLTextAreaElement ||
    question !== undefined ||
    (event.target === control && isOnScreen(control))
  );
}
