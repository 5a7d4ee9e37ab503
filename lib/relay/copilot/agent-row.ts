import type { RelaySession } from '@/lib/protocol/relay';
import { AGENT_NAME, sessionIdOf } from '@/lib/records/copilot/row';
import { CopilotTranslator } from '@/lib/records/copilot/translator';
import type { AgentEvent, Hub, SessionHandlers } from '../core/hub';
import { readRecordPage } from '../core/record-pages';
import { SessionHandle } from '../core/session-handle';
import { addUsage, changedFields, summarize } from '../core/session-summary';

/** The hub keeps this after the session has closed, so it holds nothing but names. */
function historyOf(log: string, rootId: string, agentId?: string): SessionHandlers['history'] {
  return (range) => readRecordPage(log, new CopilotTranslator(rootId, agentId), range);
}

/**
 * The main agent or a sub-agent, as the board lists it. Until `show`, events only add up to its
 * summary, because what the log held before we followed it is no news.
 */
export class AgentRow {
  readonly id: string;
  readonly translator: CopilotTranslator;
  private state: { handle: SessionHandle } | { summary: RelaySession };

  constructor(
    private readonly hub: Hub,
    private readonly source: { log: string; rootId: string; agentId?: string },
  ) {
    const { rootId, agentId } = source;
    this.id = sessionIdOf(rootId, agentId);
    this.translator = new CopilotTranslator(rootId, agentId);
    this.state = { summary: { id: this.id, parentId: agentId && rootId, agent: AGENT_NAME } };
  }

  get info(): RelaySession | undefined {
    return 'summary' in this.state ? this.state.summary : this.hub.session(this.id);
  }

  show(): SessionHandle {
    if ('handle' in this.state) return this.state.handle;
    const { log, rootId, agentId } = this.source;
    const history = historyOf(log, rootId, agentId);
    this.state = { handle: new SessionHandle(this.hub, this.state.summary, { history }) };
    return this.state.handle;
  }

  publish(event: AgentEvent): void {
    if ('handle' in this.state) {
      this.state.handle.publish(event);
      return;
    }
    const { time = Date.now(), steps, usage } = event;
    this.state.summary = summarize(this.state.summary, time, steps);
    if (usage) this.state.summary.usage = addUsage(this.state.summary, usage);
  }

  describe(details: Omit<RelaySession, 'id'>): void {
    if ('handle' in this.state) this.state.handle.update(details);
    else Object.assign(this.state.summary, changedFields(this.state.summary, details));
  }
}
