import type { Agent } from '../agent';
import { otherPlaces, PROFILED } from './installation';
import { plugin } from './plugin';
import { ClaudeCodeWatcher } from './watcher';

export const claudeCode: Agent = {
  ...PROFILED,
  name: 'Claude Code',
  program: 'claude',
  otherPlaces,
  watch: (hub) => new ClaudeCodeWatcher(hub),
  plugin,
};
