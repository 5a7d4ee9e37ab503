import { AGENT_NAME } from '@/lib/records/copilot/row';
import type { Agent } from '../agent';
import { AGENT_ID } from './messages';
import { plugin } from './plugin';
import { CopilotWatcher } from './watcher';

export const copilot: Agent = {
  id: AGENT_ID,
  name: AGENT_NAME,
  program: 'copilot',
  profile: { variable: 'COPILOT_HOME', folder: '.copilot' },
  watch: (hub, profiles) => new CopilotWatcher(hub, profiles),
  plugin,
};
