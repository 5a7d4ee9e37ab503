import type { Agent } from '../agent';
import { agents } from '../agents';
import { buildId } from '../state/installed-program';
import { Pairings } from '../state/pairings';
import { STATE_FOLDER } from '../state/paths';
import { currentProfile } from '../state/profiles';
import { isOnPath } from './commands';
import { findRelay, type RunningRelay } from './relay-process';

const RUN_SETUP = 'Run “session-companion setup”.';

function relayLine(relay: RunningRelay | undefined): string {
  if (!relay) return `not running. ${RUN_SETUP}`;
  if (!relay.isResponding) return `not responding (process ${relay.pid}). ${RUN_SETUP}`;
  const running = `running on port ${relay.port} (process ${relay.pid})`;
  return relay.build === buildId() ? `${running}.` : `${running}, in another version. ${RUN_SETUP}`;
}

function agentLine(agent: Agent, relay: RunningRelay | undefined): string {
  if (!isOnPath(agent)) return `not found: no “${agent.program}” is on the PATH.`;
  if (agent.plugin && !agent.plugin.isInstalled(currentProfile(agent))) {
    return `the plugin is not installed. Run “session-companion install ${agent.id}”.`;
  }
  return (relay?.isResponding && relay.agents[agent.id]) || 'not watched until the relay runs.';
}

function browserLines(relay: RunningRelay | undefined): string[] {
  const lines = new Pairings(STATE_FOLDER).list().map(({ id, name, pairedAt }) => {
    const state = relay?.connected.includes(id) ? 'connected' : 'not connected';
    return `Browser ${id}: ${name}, paired ${new Date(pairedAt).toLocaleString()}, ${state}.`;
  });
  return lines.length > 0
    ? [
        ...lines,
        'A browser connects while it is open. “session-companion revoke <id>” unpairs one.',
      ]
    : ['Browsers: none is paired. Run “session-companion pair”.'];
}

export async function status(): Promise<void> {
  const relay = await findRelay();
  console.log(`Relay: ${relayLine(relay)}`);
  for (const agent of agents) console.log(`${agent.name}: ${agentLine(agent, relay)}`);
  console.log(browserLines(relay).join('\n'));
  if (!relay?.isResponding) process.exitCode = 1;
}
