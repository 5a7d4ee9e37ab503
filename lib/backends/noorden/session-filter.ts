import type { Listed } from './api';
import type { Config } from './config';

/** The sessions that the user follows: chosen ones, those of chosen agents, and their sub-agents. */
export function followed(listed: Listed[], { agents, sessions }: Config): Listed[] {
  if (agents.length + sessions.length === 0) return listed;
  const byId = new Map(listed.map((entry) => [entry.id, entry]));
  // Where the list names no agent, too many sessions is safer than a count that is too low.
  const isChosen = ({ id, agentId }: Listed): boolean =>
    sessions.includes(id) || (agentId === undefined ? agents.length > 0 : agents.includes(agentId));

  function isFollowed(entry: Listed): boolean {
    const lineage = new Set([entry]);
    for (const { parentId = '' } of lineage) {
      if (sessions.includes(parentId)) return true;
      const parent = byId.get(parentId);
      if (parent) lineage.add(parent);
    }
    return [...lineage].some(isChosen);
  }

  const unlisted = sessions.filter((id) => !byId.has(id)).map((id) => ({ id }));
  return [...listed.filter(isFollowed), ...unlisted];
}
