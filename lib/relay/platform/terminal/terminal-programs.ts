// How each terminal program brings one of its windows to the front.
import type { TerminalAddress } from './address';

export interface TerminalWindow {
  /** The terminal program, as a person knows it. */
  name: string;
  /** The commands that raise it, in order. Empty if its exact window is not known. */
  raise: string[][];
}

const ITERM_SCRIPT = `on run {device}
  tell application "iTerm2" to repeat with w in windows
    repeat with t in tabs of w
      repeat with s in sessions of t
        if tty of s is device then
          select w
          select t
          select s
          activate
          return
        end if
      end repeat
    end repeat
  end repeat
  error "No iTerm2 session has this terminal."
end run`;

const TERMINAL_APP_SCRIPT = `on run {device}
  tell application "Terminal" to repeat with w in windows
    repeat with t in tabs of w
      if tty of t is device then
        set selected of t to true
        set index of w to 1
        activate
        return
      end if
    end repeat
  end repeat
  error "No Terminal tab has this terminal."
end run`;

/** Each id becomes an argument, where anything but digits could be an option. */
function idOf(value: string | undefined): string | undefined {
  return /^\d+$/.test(value ?? '') ? value : undefined;
}

/** A terminal inherits the variables of the one that started it, so `TERM_PROGRAM` decides first. */
export function windowOf({ variables, tty, folder }: TerminalAddress): TerminalWindow | undefined {
  const { TERM_PROGRAM, KITTY_LISTEN_ON, DISPLAY, WT_SESSION } = variables;
  const windowId = DISPLAY && idOf(variables.WINDOWID);
  const x11 = windowId ? [['xdotool', 'windowactivate', windowId]] : [];
  const script = (text: string): string[][] => (tty ? [['osascript', '-e', text, tty]] : []);

  if (TERM_PROGRAM === 'iTerm.app') return { name: 'iTerm2', raise: script(ITERM_SCRIPT) };
  if (TERM_PROGRAM === 'Apple_Terminal') {
    return { name: 'Terminal', raise: script(TERMINAL_APP_SCRIPT) };
  }
  if (TERM_PROGRAM === 'vscode')
    return { name: 'VS Code', raise: folder ? [['code', folder]] : [] };
  if (TERM_PROGRAM === 'WezTerm') {
    const pane = idOf(variables.WEZTERM_PANE);
    const app = process.platform === 'darwin' ? [['open', '-a', 'WezTerm']] : [];
    const activate = pane && ['wezterm', 'cli', 'activate-pane', '--pane-id', pane];
    return { name: 'WezTerm', raise: activate ? [activate, ...app] : [] };
  }
  if (TERM_PROGRAM) return { name: TERM_PROGRAM, raise: [] };

  const kittyId = idOf(variables.KITTY_WINDOW_ID);
  if (kittyId && KITTY_LISTEN_ON) {
    const focus = ['focus-window', '--match', `id:${kittyId}`];
    return { name: 'kitty', raise: [['kitten', '@', `--to=${KITTY_LISTEN_ON}`, ...focus]] };
  }
  if (WT_SESSION) return { name: 'Windows Terminal', raise: [] };
  return windowId ? { name: kittyId ? 'kitty' : 'A terminal window', raise: x11 } : undefined;
}
