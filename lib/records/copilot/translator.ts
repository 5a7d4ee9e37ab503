import type { Step } from '@/lib/model/decoder';
import { asArray, asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { Ending, Usage } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import { abridged, type RecordEvent, type Translator, turnEvent } from '../record';
import { Calls } from './calls';
import { type Row, readRow, sessionIdOf } from './row';
import { Waits } from './waits';

type Description = Omit<RecordEvent, 'type'>;

/** The main agent's rows that concern its sub-agents too. */
const SESSION_WIDE = ['abort', 'session.resume', 'session.shutdown'];
const FAMILIES = { message: 'text', reasoning: 'reasoning', phase: 'state' } as const;

/** No event for an empty text. */
function said(
  kind: keyof typeof FAMILIES,
  id: string | undefined,
  content: unknown,
  label?: string,
): Description[] {
  const text = asString(content);
  if (!text?.trim()) return [];
  const steps: Step[] = [{ kind, id, action: 'whole', label, text }];
  return [{ family: FAMILIES[kind], summary: text, steps }];
}

/** Reads what one agent did from a session's log, which holds its sub-agents' rows too. */
export class CopilotTranslator implements Translator {
  readonly calls: Calls;
  readonly #waits: Waits;
  #turnId?: string;
  /** A stopped turn can still log the start of a model call, which then comes to nothing. */
  #isStopped = false;
  /** What the model's current reply holds. Copilot logs no idleness, so an answer ends the turn. */
  #reply?: 'answer' | 'calls';
  /** A reply's tokens are logged before the reply, and go out with its first event. */
  #usage?: Usage;

  constructor(
    private readonly rootId: string,
    private readonly agentId?: string,
  ) {
    this.calls = new Calls(rootId);
    this.#waits = new Waits(sessionIdOf(rootId, agentId));
  }

  translate(json: JsonRecord): RecordEvent[] {
    const row = readRow(json);
    const { type, time } = row;
    const events = this.#describe(row);
    const first = events.find(({ family }) => family !== 'request');
    if (first) {
      Object.assign(first, { raw: abridged(row.data), usage: this.#usage });
      this.#usage = undefined;
    }
    return events.map((event) => ({ ...event, type, time, summary: oneLine(event.summary) }));
  }

  #describe(row: Row): Description[] {
    const { type, agentId, data } = row;
    if (agentId === this.agentId || (!agentId && SESSION_WIDE.includes(type))) {
      const [waits, others] = [this.#waits.read(row), this.#read(row)];
      return type === 'tool.execution_start' ? [...others, ...waits] : [...waits, ...others];
    }
    if (type !== 'subagent.started' || asString(data.parentId) !== this.agentId) return [];
    const [id, childSessionId] = [asString(data.toolCallId), sessionIdOf(this.rootId, agentId)];
    const steps: Step[] = [{ kind: 'tool', id, action: 'update', childSessionId }];
    return [{ family: 'tool', summary: `Sub-agent started: ${data.agentDisplayName}`, steps }];
  }

  #read({ type, id, data }: Row): Description[] {
    switch (type) {
      case 'user.message':
        this.#isStopped = false;
        // The line that ended the last turn may have been cut off.
        if (data.delivery === 'idle') this.#turnId = undefined;
        return [
          ...this.#startTurn(data.interactionId ?? id),
          ...said('message', id, data.content, 'user'),
        ];
      // Copilot's own “turn” is one call of the model. A first call without a prompt follows a
      // notification, and repeats the last prompt's `interactionId`.
      case 'assistant.turn_start':
        this.#reply = undefined;
        if (this.#isStopped) return [];
        return this.#startTurn(data.turnId === '0' ? id : (data.interactionId ?? id));
      case 'assistant.turn_end':
        return this.#reply === 'answer' ? this.#endTurn('finished') : [];
      case 'assistant.message':
        this.#reply = asArray(data.toolRequests).length > 0 ? 'calls' : (this.#reply ?? 'answer');
        return [
          ...said('reasoning', id, data.reasoningText),
          ...said('message', id, data.content, 'assistant'),
        ];
      case 'session.task_complete':
        if (data.success !== false) this.#reply = 'answer';
        return said('message', id, data.summary, 'assistant');
      case 'session.usage_record': {
        const { inputTokens, outputTokens } = asRecord(data.usage);
        this.#usage = {
          input: (this.#usage?.input ?? 0) + (asNumber(inputTokens) ?? 0),
          output: (this.#usage?.output ?? 0) + (asNumber(outputTokens) ?? 0),
        };
        return [];
      }
      case 'tool.execution_start':
        return [this.calls.start(data)];
      case 'tool.user_requested':
        return [this.calls.start(data, true)];
      case 'tool.execution_complete':
        return [this.calls.complete(data)];
      case 'system.notification': {
        this.#isStopped = false;
        const { shellId, exitCode } = asRecord(data.kind);
        const text = asString(data.content)?.replace(/<\/?system_notification>/g, '');
        const events = said('phase', id, text?.trim(), 'Notification');
        events[0]?.steps?.unshift(...this.calls.endShell(shellId, asNumber(exitCode)));
        return events;
      }
      case 'session.compaction_complete':
        return said('phase', id, data.summaryContent ?? data.error, 'Compaction');
      case 'session.mode_changed':
        return said('phase', id, `From ${data.previousMode} to ${data.newMode}`, 'Mode');
      case 'session.error':
        return this.#endTurn('failed', data.message);
      case 'subagent.failed':
        return this.#endTurn('failed', data.error);
      case 'subagent.completed':
        return this.#endTurn(data.cancelled ? 'stopped' : 'finished');
      case 'abort':
        return this.agentId ? [] : this.#endTurn('stopped');
      case 'session.shutdown':
        this.calls.clear();
        return this.#endTurn('stopped');
      // A killed process leaves its turn open, and nothing says when it died.
      case 'session.resume':
        this.calls.clear();
        this.#turnId = undefined;
        return [];
      default:
        return [];
    }
  }

  /** A message that is sent during a turn joins that turn. */
  #startTurn(id: unknown): Description[] {
    if (this.#turnId !== undefined) return [];
    this.#turnId = String(id);
    return [turnEvent({ id: this.#turnId, action: 'start' })];
  }

  #endTurn(ending: Ending, error?: unknown): Description[] {
    const id = this.#turnId;
    this.#isStopped = ending === 'stopped';
    this.#turnId = undefined;
    return id ? [turnEvent({ id, action: 'end', ending, output: asString(error) })] : [];
  }
}
