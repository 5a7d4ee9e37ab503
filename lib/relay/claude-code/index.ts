import type { Agent } from '../agent';
import { AGENT_NAME } from './hook-events';
import { otherPlaces, PROFILED } from './installation';
import { plugin } from './plugin';
import { ClaudeCodeWatcher } from './watcher';

export const claudeCode: Agent = {
  ...PROFILED,
  name: AGENT_NAME,
  program: 'claude',
  otherPlaces,
  watch: (hub, profiles) => new ClaudeCodeWatcher(hub, profiles),
  plugin,
};
