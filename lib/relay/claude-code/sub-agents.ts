import * as v from 'valibot';
import { oneLine } from '@/lib/model/text';
import { BoundedMap } from '../core/bounded-map';
import type { Hub } from '../core/hub';
import { describeFolder } from '../core/workspace';
import { readJson } from '../state/files';
import { Conversation, type ConversationListener } from './conversation';
import { AGENT_NAME } from './hook-events';
import type { HookInput } from './hook-message';
import { subAgentTranscript } from './transcript';

const MAX_ENDED = 10;
const MAX_NAMES = 100;

/** The file may be written only after the sub-agent's first hook. */
function descriptionOf({ transcript_path: path }: HookInput, agentId: string): string {
  if (!path) return '';
  const file = subAgentTranscript(path, agentId).replace(/\.jsonl$/, '.meta.json');
  return oneLine(readJson(file, v.object({ description: v.string() }))?.description ?? '');
}

/** The sub-agents of one terminal. Their hooks carry the session id of its main agent. */
export class SubAgents {
  private readonly byAgentId = new Map<string, Conversation>();
  private readonly names = new BoundedMap<string, string>(MAX_NAMES);

  constructor(
    private readonly hub: Hub,
    private readonly listener: ConversationListener,
  ) {}

  all(): Conversation[] {
    return [...this.byAgentId.values()];
  }

  find(agentId: string | undefined): Conversation | undefined {
    return this.byAgentId.get(agentId ?? '');
  }

  /** The parent's `Stop` names its sub-agents, and can come before a sub-agent's first hook. */
  name(agentId: string, title: string): void {
    this.names.set(agentId, title);
    this.find(agentId)?.handle.describe({ title });
  }

  add(agentId: string, parentId: string, input: HookInput): Conversation {
    const ended = [...this.byAgentId].filter(([, { isWorking }]) => !isWorking);
    for (const [id] of ended.slice(0, -MAX_ENDED)) this.remove(id);
    const session = {
      id: `${parentId}/${agentId}`,
      parentId,
      agent: AGENT_NAME,
      title:
        this.names.get(agentId) || descriptionOf(input, agentId) || input.agent_type || 'Sub-agent',
      ...describeFolder(input.cwd),
    };
    const subAgent = new Conversation(this.hub, session, parentId, this.listener);
    this.byAgentId.set(agentId, subAgent);
    if (input.transcript_path)
      subAgent.follow(subAgentTranscript(input.transcript_path, agentId), input.cwd);
    return subAgent;
  }

  /** /clear and /resume leave the sub-agents that work running, under the new conversation. */
  moveTo(parentId: string): void {
    for (const [id, subAgent] of this.byAgentId) {
      if (subAgent.isWorking) subAgent.handle.describe({ parentId });
      else this.remove(id);
    }
  }

  close(): void {
    for (const id of this.byAgentId.keys()) this.remove(id);
  }

  private remove(agentId: string): void {
    this.byAgentId.get(agentId)?.close();
    this.byAgentId.delete(agentId);
  }
}
