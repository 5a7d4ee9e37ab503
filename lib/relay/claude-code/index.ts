import type { Agent } from '../agent';
import { AGENT_ID } from './hook-events';
import { plugin } from './plugin';
import { ClaudeCodeWatcher } from './watcher';

export const claudeCode: Agent = {
  id: AGENT_ID,
  name: 'Claude Code',
  program: 'claude',
  profile: { variable: 'CLAUDE_CONFIG_DIR', folder: '.claude' },
  watch: (hub) => new ClaudeCodeWatcher(hub),
  plugin,
};
