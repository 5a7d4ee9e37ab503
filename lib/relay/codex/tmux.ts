import { TMUX_WINDOW_FORMAT } from '../core/workspace';
import { outputOf } from '../platform/programs';

/**
 * The daemon does not say which terminal a thread belongs to. These are the windows that run Codex,
 * or the Node script that npm starts it with, in the thread's folder.
 */
export async function tmuxWindowsIn(folder: string): Promise<string[]> {
  const format = `#{pane_current_command} #{pane_current_path} ${TMUX_WINDOW_FORMAT}`;
  const panes = (await outputOf('tmux', ['list-panes', '-a', '-F', format]))?.split('\n') ?? [];
  const windowsOf = (program: string): string[] => {
    const prefix = `${program} ${folder} `;
    return panes.filter((pane) => pane.startsWith(prefix)).map((pane) => pane.slice(prefix.length));
  };
  const windows = windowsOf('codex');
  return [...new Set(windows.length > 0 ? windows : windowsOf('node'))];
}
