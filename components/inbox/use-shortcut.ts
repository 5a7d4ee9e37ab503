import { useLayoutEffect } from 'preact/hooks';
import { isStrayTyping } from '../requests/guard/presses';
import { shortcutOf } from '../requests/keys/keyboard';

/** A key that works anywhere on the page, unless it is part of something being typed. */
export function useShortcut(key: string, action: () => void): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (shortcutOf(event) === key && !isStrayTyping()) action();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [key, action]);
}
