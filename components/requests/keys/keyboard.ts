import type { Focus, Key } from './types';

export const TEXT_BOXES = 'textarea, input:not([type=checkbox], [type=radio])';

const MODIFIERS = ['Shift', 'Alt', 'AltGraph', 'Control', 'Meta', 'CapsLock'];
const NAMES = new Map<string, 'escape' | 'delete' | 'backspace'>([
  ['Escape', 'escape'],
  ['Delete', 'delete'],
  ['Backspace', 'backspace'],
]);

export function isTextBox(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches(`${TEXT_BOXES}, select`);
}

/** The character that a key would write. Ctrl with Alt is how Windows reports AltGr. */
function characterOf({ key, ctrlKey, altKey, metaKey }: KeyboardEvent): string | undefined {
  return [...key].length === 1 && !metaKey && (!ctrlKey || altKey) ? key : undefined;
}

/** A key that writes text by another route: an accent, an input method, or pasting. */
function startsText({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === 'Dead' || key === 'Process' || ((ctrlKey || metaKey) && key.toLowerCase() === 'v');
}

/** The key as a shortcut, or nothing if it belongs to a text box or the browser. */
export function shortcutOf(event: KeyboardEvent): string | undefined {
  const { key, code, ctrlKey, metaKey, altKey, target } = event;
  if (ctrlKey || metaKey || altKey || isTextBox(target)) return undefined;
  // On a keyboard without Latin letters, a key goes by its place.
  return (/^[^\p{sc=Latin}\P{L}]$/u.test(key) ? code.replace('Key', '') : key).toLowerCase();
}

/** A key in the machine's terms. Nothing for a modifier, or a key that an input method has taken. */
export function keyOf(event: KeyboardEvent): Key | undefined {
  const { key, repeat: isRepeat, shiftKey: shift } = event;
  const ctrl = event.ctrlKey || event.metaKey;
  const text = characterOf(event);
  if (startsText(event)) return { name: 'compose', isRepeat };
  // 229 is all that marks the Enter which ends a conversion, in some input methods.
  if (MODIFIERS.includes(key) || event.isComposing || event.keyCode === 229) return undefined;
  if (text) return { name: 'character', text, shortcut: shortcutOf(event) ?? '', isRepeat };
  if (key === 'Enter') return { name: 'enter', ctrl, shift, isRepeat };
  return { name: (!ctrl && !event.altKey && NAMES.get(key)) || 'other', isRepeat };
}

export function questionsIn(card: Element): HTMLElement[] {
  return [...card.querySelectorAll<HTMLElement>('.question')];
}

export function focusOf(card: Element, target: HTMLElement): Focus {
  const { sends, enterSends } = target.dataset;
  if (isTextBox(target)) return { on: 'box', sends, enterSends: enterSends === 'true' };
  const index = questionsIn(card).findIndex((question) => question.contains(target));
  const on = target.matches('button, a, summary') ? 'button' : 'card';
  return { on, question: index < 0 ? undefined : index };
}
