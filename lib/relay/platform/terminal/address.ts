// Hooks import this file, so it loads no library.

/** The variables that say where a terminal is. The rest of an agent's environment holds secrets. */
const VARIABLES = [
  ...['TMUX', 'TMUX_PANE', 'TERM_PROGRAM', 'WT_SESSION'],
  ...['WINDOWID', 'DISPLAY', 'XAUTHORITY'],
  ...['KITTY_WINDOW_ID', 'KITTY_LISTEN_ON', 'WEZTERM_PANE', 'WEZTERM_UNIX_SOCKET'],
];

export type TerminalVariables = Partial<Record<string, string>>;

export interface TerminalAddress {
  variables: TerminalVariables;
  /** The terminal's device. Windows has none. */
  tty?: string;
  /** The folder that the program was started in. */
  folder?: string;
}

export function terminalVariables(environment: TerminalVariables): TerminalVariables {
  const present = VARIABLES.filter((name) => environment[name]);
  return Object.fromEntries(present.map((name) => [name, environment[name]]));
}
