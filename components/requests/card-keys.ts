import { scrollerOf, unsettle } from './use-steady';

const SLACK_PX = 8;

export function isTyping({ target }: KeyboardEvent): boolean {
  return (target as Element).matches('textarea, select, input:not([type=checkbox], [type=radio])');
}

/** The key as a shortcut, or nothing if it belongs to a text box, an input method or the browser. */
export function shortcutOf(event: KeyboardEvent): string | undefined {
  const { key, ctrlKey, metaKey, altKey } = event;
  return ctrlKey || metaKey || altKey || isTyping(event) ? undefined : key.toLowerCase();
}

/** False, after scrolling to it, if the person cannot have been looking at the element. */
function wasInView(element: HTMLElement): boolean {
  const { top, bottom, height } = element.getBoundingClientRect();
  const frame = scrollerOf(element).getBoundingClientRect();
  const [frameTop, frameBottom] = [Math.max(frame.top, 0), Math.min(frame.bottom, innerHeight)];
  const visible = Math.min(bottom, frameBottom) - Math.max(top, frameTop);
  if (visible >= Math.min(height, frameBottom - frameTop) - SLACK_PX) return true;
  element.scrollIntoView({ block: 'nearest' });
  unsettle(element);
  return false;
}

function optionFor(card: HTMLElement, target: Element, digit: number): HTMLElement | undefined {
  const questions = [...card.querySelectorAll('.question')];
  const question =
    target.closest('.question') ?? card.querySelector('[data-unanswered]') ?? questions.at(-1);
  return question?.querySelectorAll('input')[digit - 1];
}

/** The control that a key stands for. */
function controlFor(card: HTMLElement, event: KeyboardEvent): HTMLElement | null | undefined {
  const target = event.target as HTMLElement;
  const accept = card.querySelector<HTMLElement>('[data-role=accept]');
  if (event.key === 'Enter') {
    const { sends, enterSends } = target.dataset;
    const forced = event.ctrlKey || event.metaKey;
    if (event.shiftKey) return undefined;
    if (sends)
      return forced
        ? card.querySelector<HTMLElement>(`[data-choice="${CSS.escape(sends)}"]`)
        : undefined;
    // Enter never allows or approves: those take a key that means nothing else.
    if (!('enterSends' in card.dataset)) return undefined;
    return forced || enterSends || target === card || target.matches('input') ? accept : undefined;
  }
  const key = shortcutOf(event) ?? '';
  if (key === 'a') return accept;
  if (key === 'd') return card.querySelector<HTMLElement>('[data-role=refuse]');
  if (key === 'x') return card.querySelector<HTMLElement>('[data-select]');
  return /^[1-9]$/.test(key) ? optionFor(card, target, Number(key)) : undefined;
}

/** Keys work by pressing the controls of the element that has this handler, so they share its guard. */
export function onCardKey(event: KeyboardEvent): void {
  // 229 is all that marks the Enter which ends a conversion, in some input methods.
  if (event.isComposing || event.keyCode === 229) return;
  const card = event.currentTarget as HTMLElement;
  const target = event.target as HTMLElement;
  const pressesButton = ['Enter', ' '].includes(event.key) && target.matches('[data-role]');
  if (pressesButton && (event.repeat || !isOnScreen(target))) {
    event.preventDefault();
    if (!event.repeat) wasInView(card);
    return;
  }

  const control = controlFor(card, event);
  if (!control) return;
  event.preventDefault();
  if (event.repeat) return;
  const isEditing = isTyping(event) || (control.matches('.question input') && isOnScreen(control));
  if (!isEditing && !wasInView(card)) return;
  // Digits stay with a question that takes several options, and move on from one that takes one.
  if (control.matches('.question [type=checkbox]')) control.focus();
  else if (control.matches('[type=radio]')) card.focus({ preventScroll: true });
  if (control.matches('.question input')) control.scrollIntoView({ block: 'nearest' });
  control.click();
}

function isOnScreen(control: HTMLElement): boolean {
  const { top, bottom } = control.getBoundingClientRect();
  const frame = scrollerOf(control).getBoundingClientRect();
  return bottom > frame.top && top < frame.bottom;
}
