export const TEXT_BOXES = 'textarea, input:not([type=checkbox], [type=radio])';

export function isTextBox(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches(`${TEXT_BOXES}, select`);
}

/** The character that a key would write. Ctrl with Alt is how Windows reports AltGr. */
export function characterOf({ key, ctrlKey, altKey, metaKey }: KeyboardEvent): string | undefined {
  return [...key].length === 1 && !metaKey && (!ctrlKey || altKey) ? key : undefined;
}

/** A key that writes text by another route: an accent, an input method, or pasting. */
export function startsText({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === 'Dead' || key === 'Process' || ((ctrlKey || metaKey) && key.toLowerCase() === 'v');
}

/** The key as a shortcut, or nothing if it belongs to a text box or the browser. */
export function shortcutOf(event: KeyboardEvent): string | undefined {
  const { key, code, ctrlKey, metaKey, altKey, target } = event;
  if (ctrlKey || metaKey || altKey || isTextBox(target)) return undefined;
  // On a keyboard without Latin letters, a key goes by its place.
  return (/^[^\p{sc=Latin}\P{L}]$/u.test(key) ? code.replace('Key', '') : key).toLowerCase();
}
