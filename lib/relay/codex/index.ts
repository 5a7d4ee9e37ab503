import type { Agent } from '../agent';
import { CodexWatcher } from './watcher';

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  program: 'codex',
  profile: { variable: 'CODEX_HOME', folder: '.codex' },
  watch: (hub, profiles) => new CodexWatcher(hub, profiles),
};
