import { existsSync } from 'node:fs';
import { COMMAND } from '@/lib/protocol/relay';
import type { Agent } from '../agent';
import { agents } from '../agents';
import { messageOf } from '../core/refusal';
import { loginItem } from '../platform/login-item';
import { findRelay, type RunningRelay } from '../server/find-relay';
import { checkConfig } from '../state/config';
import { extensionFolder, extensionVersionIn } from '../state/extension-folder';
import { buildId, LAUNCHER } from '../state/installed-program';
import { Pairings } from '../state/pairings';
import { STATE_FOLDER } from '../state/paths';
import { currentProfile } from '../state/profiles';
import { attempt } from './attempt';
import { isPresent, notFound, profilesInUse } from './connect-agent';

const RUN_SETUP = 'Run “setup”.';
const RUN_START = `Run “${COMMAND} start”.`;

function relayLine(relay: RunningRelay | undefined): string {
  if (!relay) return `not running. ${RUN_START}`;
  if (!relay.isResponding) return `not responding (process ${relay.pid}). ${RUN_START}`;
  const running = `running on port ${relay.port} (process ${relay.pid})`;
  return relay.build === buildId() ? `${running}.` : `${running}, in another version. ${RUN_SETUP}`;
}

function extensionLine(): string {
  const { path } = extensionFolder();
  const version = extensionVersionIn(path);
  return version ? `version ${version} is in ${path}.` : `not in ${path}. ${RUN_SETUP}`;
}

function pluginProblem({ id, plugin }: Agent, profile: string): string[] {
  try {
    if (!plugin || plugin.optIn || plugin.isInstalled(profile)) return [];
    return [`The plugin is not installed in ${profile}. Run “${COMMAND} install ${id}”.`];
  } catch (error) {
    return [messageOf(error)];
  }
}

/** The relay's own account comes first: it also tells of an unseen session. */
function agentLines(agent: Agent, relay: RunningRelay | undefined): string[] {
  if (!isPresent(agent)) return [notFound(agent)];
  const profiles = profilesInUse(agent);
  const problems = profiles.flatMap((profile) => pluginProblem(agent, profile));
  if (problems.length === profiles.length) return problems;
  const account = relay?.isResponding ? relay.agents[agent.id] : undefined;
  if (!relay || !account) return ['not watched until the relay runs.', ...problems];
  const current = currentProfile(agent);
  const unwatched = relay.profiles.includes(current)
    ? []
    : [`This shell's profile, ${current}, is not watched. ${RUN_SETUP}`];
  return [account, ...problems, ...unwatched];
}

function browserLines(relay: RunningRelay | undefined): string[] {
  const lines = new Pairings(STATE_FOLDER).list().map(({ id, name, pairedAt }) => {
    const state = relay?.connected.includes(id) ? 'connected' : 'not connected';
    return `Browser ${id}: ${name}, paired ${new Date(pairedAt).toLocaleString()}, ${state}.`;
  });
  return lines.length > 0
    ? [...lines, `A browser connects while it is open. “${COMMAND} revoke <id>” unpairs one.`]
    : [`Browsers: none is paired. Run “${COMMAND} pair”.`];
}

export async function status(): Promise<void> {
  const relay = await findRelay();
  if (!relay?.isResponding) process.exitCode = 1;
  // All further advice names a command that only `setup` installs.
  if (!relay && !existsSync(LAUNCHER.path)) {
    return console.log(`Relay: not running, and not set up. ${RUN_SETUP}`);
  }
  console.log(`Relay: ${relayLine(relay)}`);
  if (relay?.isPolling) console.log('  The system refuses it a file watch, so it polls instead.');
  console.log(`Start at login: ${loginItem().exists() ? 'on' : 'off'}.`);
  console.log(`Extension: ${extensionLine()}`);
  for (const agent of agents)
    console.log(`${agent.name}: ${agentLines(agent, relay).join('\n  ')}`);
  console.log(browserLines(relay).join('\n'));
  await attempt('Configuration', checkConfig);
}
