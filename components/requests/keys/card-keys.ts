import { report } from '../../ui/status-line';
import { disturb, isStrayTyping, noteStrayTyping } from '../guard/disturbances';
import { showNext, unshownIn } from '../guard/shown';
import type { Steadiness } from '../guard/steadiness';
import { characterOf, isTextBox, shortcutOf, startsText, TEXT_BOXES } from './keyboard';

/** The characters that do something on an approval. Any other means that the person is typing. */
const SHORTCUTS = ['a', 'd', 'x', 'b', '?', ' '];

export interface CardKeys {
  steadiness: Steadiness;
  /** Characters are text here, so Enter and Delete answer instead of A and D. */
  takesText: boolean;
  /** Takes the keys pressed outside a text box before the box does. True if it used this one. */
  intercept?(event: KeyboardEvent): boolean;
}

/** Keys work by clicking the buttons of the element that has this handler, so they share its guard. */
export function onCardKey(event: KeyboardEvent, keys: CardKeys): void {
  const card = event.currentTarget as HTMLElement;
  const { key, target, repeat } = event;
  if (!isTextBox(target) && keys.intercept?.(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (keys.takesText && !isTextBox(target) && isText(event)) {
    startTyping(card, event);
  } else if (event.isComposing || event.keyCode === 229) {
    // 229 is all that marks the Enter which ends a conversion, in some input methods.
  } else if (key === 'Enter') {
    onEnter(card, event, keys.takesText);
  } else if (key === 'Escape' && isTextBox(target)) {
    event.preventDefault();
    card.focus();
  } else if (keys.takesText) {
    if (shortcutOf(event) === 'delete' && !repeat && !keys.steadiness.unsteady.peek()) refuse(card);
  } else if (!isTextBox(target) && !repeat) {
    onShortcut(card, event, keys.steadiness);
  }
}

/** A space that no text precedes scrolls, or works the control in focus. */
function isText(event: KeyboardEvent): boolean {
  return startsText(event) || (characterOf(event) ?? ' ') !== ' ';
}

/** The question in focus, or else the first that has no answer, or else the last. */
export function currentQuestion(card: HTMLElement, target: Element): Element | undefined {
  return (
    target.closest('.question') ??
    card.querySelector('[data-unanswered]') ??
    [...card.querySelectorAll('.question')].at(-1)
  );
}

/** Moves the focus to a text box, where the key then lands. */
function startTyping(card: HTMLElement, event: KeyboardEvent): void {
  const question = currentQuestion(card, event.target as Element);
  const box = (question ?? card).querySelector<HTMLTextAreaElement>(TEXT_BOXES);
  if (!box) {
    if (event.key !== '?') noteStrayTyping();
    return;
  }
  event.stopPropagation();
  box.focus();
  box.setSelectionRange('default' in box.dataset ? 0 : box.value.length, box.value.length);
}

function buttonOf(card: HTMLElement, role: 'accept' | 'refuse'): HTMLElement | null {
  return card.querySelector(`[data-role=${role}]`);
}

/** A key cannot point at its button, so even a no first shows what is not folded away. */
function refuse(card: HTMLElement): void {
  const unshown = unshownIn(card).filter(({ fold }) => !fold);
  if (unshown.length === 0) {
    buttonOf(card, 'refuse')?.click();
    return;
  }
  disturb(card);
  showNext(card, unshown);
}

function onEnter(card: HTMLElement, event: KeyboardEvent, takesText: boolean): void {
  const target = event.target as HTMLElement;
  const { sends, enterSends } = target.dataset;
  const isForced = event.ctrlKey || event.metaKey;
  const isAimed = isForced || enterSends || target === card || target.matches('input');
  const button = sends
    ? isForced && card.querySelector<HTMLElement>(`[data-choice="${CSS.escape(sends)}"]`)
    : takesText && isAimed && !event.shiftKey && buttonOf(card, 'accept');
  // A held Enter would click a focused button again and again.
  if (button || (event.repeat && !isTextBox(target))) event.preventDefault();
  if (button && !event.repeat) button.click();
}

function onShortcut(card: HTMLElement, event: KeyboardEvent, steadiness: Steadiness): void {
  if (!characterOf(event) && !startsText(event) && event.key !== 'Backspace') return;
  const key = shortcutOf(event) ?? '';
  if (steadiness.isHolding || isStrayTyping() || !SHORTCUTS.includes(key)) {
    // A space between words would scroll the card away.
    event.preventDefault();
    noteStrayTyping();
    report('Ignored: that looked like typing. Keys work again after a pause.');
  } else if (key === 'a') {
    steadiness.hold(() => buttonOf(card, 'accept')?.click());
  } else if (key === 'd') {
    steadiness.hold(() => refuse(card));
  } else if (key === 'x') {
    card.querySelector<HTMLElement>('[data-select]')?.click();
  }
}
