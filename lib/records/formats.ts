import { asRecord, asString } from '@/lib/model/json';
import { ClaudeTranslator } from './claude-code/translator';
import { CodexTranslator } from './codex/translator';
import { sessionIdOf } from './copilot/row';
import { CopilotTranslator } from './copilot/translator';
import type { RecordFormat } from './record';

const CODEX_ROWS: unknown[] = ['session_meta', 'event_msg', 'response_item'];
const COPILOT_ROWS = /^(session|system|user|assistant|tool|permission|subagent)\.|^abort$/;
const COPILOT_LOG = 'copilot-events';

/** The agents whose records can be imported. */
export const RECORD_FORMATS: RecordFormat[] = [
  {
    sessionIdOf({ sessionId, uuid, agentId }): string | undefined {
      if (typeof sessionId !== 'string' || typeof uuid !== 'string') return undefined;
      return agentId ? `${sessionId}/${agentId}` : sessionId;
    },
    titleOf: ({ customTitle, aiTitle }) => asString(customTitle ?? aiTitle),
    translator: (sessionId) => new ClaudeTranslator(sessionId.replace(/\/.*/, '')),
  },
  {
    // Only a rollout's first row names its thread, and that row may be the damaged one.
    sessionIdOf: ({ type, payload }) =>
      CODEX_ROWS.includes(type) && asRecord(payload) === payload ? 'rollout' : undefined,
    translator: () => new CodexTranslator(),
  },
  {
    // As in a rollout, only the first row names the session.
    sessionIdOf({ type, parentId, agentId, data }): string | undefined {
      if (!COPILOT_ROWS.test(String(type)) || parentId === undefined) return undefined;
      // A sub-agent's start is a step of its parent's call, which links the two.
      const owner = type === 'subagent.started' ? asRecord(data).parentId : agentId;
      return sessionIdOf(COPILOT_LOG, asString(owner));
    },
    translator: (sessionId) => new CopilotTranslator(COPILOT_LOG, sessionId.split('/')[1]),
  },
];
