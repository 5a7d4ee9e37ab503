import { hostname } from 'node:os';
import type { AboutRelay } from '@/lib/protocol/relay';
import { version } from '@/package.json';
import type { Agent } from '../agent';
import type { Hub } from '../core/hub';
import { readConfig, updateConfig } from '../state/config';

/** Also remembers the agents that have a session now, so that each is confirmed only once. */
export function describeRelay(hub: Hub, agents: Agent[]): AboutRelay {
  const { profiles, seenAgents } = readConfig();
  const running = new Set(hub.sessions().map(({ agent }) => agent));
  const seen = agents.filter(({ id, name }) => seenAgents.includes(id) || running.has(name));
  if (seen.length > seenAgents.length) updateConfig({ seenAgents: seen.map(({ id }) => id) });
  return {
    version,
    machine: hostname().replace(/\.(local|lan|localdomain)$/, ''),
    agents: agents
      .filter((agent) => seen.includes(agent) || profiles[agent.id]?.length)
      .map((agent) => ({ name: agent.name, isSeen: seen.includes(agent) })),
  };
}
