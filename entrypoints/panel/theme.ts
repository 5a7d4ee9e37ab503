import { browser } from 'wxt/browser';

type Listener = (theme: string) => void;

/** Chrome has the one and Firefox the other. */
interface ThemeEvents {
  setThemeChangeHandler?(listener: Listener): void;
  onThemeChanged?: { addListener(listener: Listener): void };
}

/** In an ordinary tab there are no developer tools, and the page follows the system. */
export function followDevtoolsTheme(): void {
  const panels = browser.devtools?.panels;
  if (!panels) return;
  const apply: Listener = (theme) => {
    document.documentElement.dataset.theme = theme === 'dark' ? 'dark' : 'light';
  };
  apply(panels.themeName);
  (panels as ThemeEvents).setThemeChangeHandler?.(apply);
  (panels as ThemeEvents).onThemeChanged?.addListener(apply);
}
