import { asRecord, asString, asTime, type JsonRecord } from '@/lib/model/json';

export const AGENT_NAME = 'GitHub Copilot CLI';

/** One line of a session's `events.jsonl`. */
export interface Row {
  type: string;
  id?: string;
  time?: number;
  /** The sub-agent that it is about. The main agent has no id. */
  agentId?: string;
  data: JsonRecord;
}

export function readRow({ type, id, timestamp, agentId, data }: JsonRecord): Row {
  return {
    type: String(type),
    id: asString(id),
    time: asTime(timestamp),
    agentId: asString(agentId),
    data: asRecord(data),
  };
}

export function sessionIdOf(rootId: string, agentId: string | undefined): string {
  return agentId === undefined ? rootId : `${rootId}/${agentId}`;
}
