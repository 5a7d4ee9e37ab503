// Where Claude Code keeps its settings and its command.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { AGENT_ID } from './hook-events';

export const PROFILED = {
  id: AGENT_ID,
  profile: { variable: 'CLAUDE_CONFIG_DIR', folder: '.claude' },
};

const EDITOR_FOLDERS = ['.vscode', '.vscode-insiders', '.vscode-server', '.cursor', '.windsurf'];

/** Each version of the editor extension brings a `claude` of its own. The newest comes first. */
function editorCopies(editor: string): string[] {
  const folder = join(homedir(), editor, 'extensions');
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.startsWith('anthropic.claude-code-'))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(folder, name, 'resources/native-binary/claude'));
}

export function otherPlaces(): string[] {
  const installed = ['.local/bin/claude', '.claude/local/claude'];
  return [
    ...installed.map((path) => join(homedir(), path)),
    ...EDITOR_FOLDERS.flatMap(editorCopies),
  ];
}
