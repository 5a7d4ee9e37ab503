import type { Step } from '@/lib/model/decoder';
import { asArray, asNumber, asRecord, asString, asTime, type JsonRecord } from '@/lib/model/json';
import type { Usage } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import { describeCall } from '../describe-call';
import { abridged, type RecordEvent, type Translator } from '../record';
import { autoModeReason, changesOf, outcomeOf, textOf } from './results';
import { Turns } from './turns';
import { readUserText, type UserText } from './user-text';

/** Other requests, as for a title, are no attempts at the turn's next reply. */
const CONVERSATION_SOURCES = /^(repl_main_thread|sdk|agent:)/;

function whole(kind: Step['kind'], id: unknown, fields: Partial<Step>): Step {
  return { kind, id: asString(id), action: 'whole', ...fields };
}

function promptEvent(text: string, id: unknown): RecordEvent {
  const steps = [whole('message', id, { label: 'user', text })];
  return { type: 'prompt', family: 'text', summary: text, steps };
}

function taskEndEvent(task: UserText & { type: 'task-end' }, id: unknown): RecordEvent {
  const { callId, status, summary, result } = task;
  const steps = [whole('phase', id, { label: 'Background task', text: summary, output: result })];
  if (callId && status) {
    const code = /exit code (\d+)\)?$/.exec(summary)?.[1];
    const exitCode = code ? Number(code) : undefined;
    steps.unshift({
      kind: 'tool',
      id: callId,
      action: 'end',
      exitCode,
      failed: status === 'failed',
    });
  }
  return { type: 'task-notification', family: 'tool', summary, steps };
}

function usageOf(usage: JsonRecord): Usage {
  const parts = ['input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens'];
  const input = parts.reduce((sum, key) => sum + (asNumber(usage[key]) ?? 0), 0);
  return { input, output: asNumber(usage.output_tokens) ?? 0 };
}

/** Reads the transcript of one Claude Code session, or of one of its sub-agents. */
export class ClaudeTranslator implements Translator {
  readonly #turns = new Turns();
  /** The calls that have no result yet. */
  readonly #calls = new Map<unknown, { label?: string; summary: string }>();
  /** The requests that were made since the model last replied or was told something. */
  #attempts = 0;
  #countedMessageId?: unknown;
  /** The row of the command or compaction whose output comes in a later row. */
  #awaitsOutput?: unknown;

  /** A sub-agent's session is `<rootId>/<agent id>`. */
  constructor(private readonly rootId: string) {}

  translate(row: JsonRecord): RecordEvent[] {
    const time = asTime(row.timestamp);
    return this.#read(row).map(({ summary, ...event }) => ({
      time,
      ...event,
      summary: oneLine(summary),
    }));
  }

  #read(row: JsonRecord): RecordEvent[] {
    if (row.type === 'user' || row.type === 'assistant') this.#attempts = 0;
    switch (row.type) {
      case 'user':
        return this.#readUser(row);
      case 'assistant':
        return this.#readAssistant(row);
      case 'system':
        return this.#readSystem(row);
      case 'api-request':
        return this.#readRequest(row);
      case 'attachment':
        return this.#readQueued(row);
      default:
        return [];
    }
  }

  #readUser(row: JsonRecord): RecordEvent[] {
    const { content } = asRecord(row.message);
    const turnId = asString(row.promptId);
    const results = asArray(content)
      .map(asRecord)
      .filter(({ type }) => type === 'tool_result');
    if (results.length > 0) {
      this.#turns.onResult(turnId);
      return results.map((block) => this.#readResult(block, row));
    }
    const text = textOf(content);
    const said = readUserText(text);
    if (row.isMeta && said.type !== 'agent-message') {
      this.#turns.onHiddenPrompt(turnId);
      return [];
    }
    if (row.isCompactSummary) {
      const id = asString(this.#awaitsOutput ?? row.parentUuid);
      const steps: Step[] = [{ kind: 'phase', id, action: 'update', text }];
      return [{ type: 'compact-summary', family: 'state', summary: text, steps }];
    }
    if (said.type === 'interrupt') return this.#turns.end('stopped');
    // The model does not reply to the end of a task whose report it has had already.
    const startsTurn =
      ['prompt', 'shell', 'agent-message'].includes(said.type) ||
      (said.type === 'command' && row.turnPromptId !== undefined);
    if (!startsTurn) {
      this.#turns.onHiddenPrompt(turnId);
      return this.#describe(said, row);
    }
    const events =
      said.type === 'command' ? [promptEvent(said.text, row.uuid)] : this.#describe(said, row);
    return [...this.#turns.start(turnId ?? asString(row.uuid)), ...events];
  }

  #describe(said: UserText, { uuid, parentUuid }: JsonRecord): RecordEvent[] {
    const { type } = said;
    const earlierId = asString(this.#awaitsOutput ?? parentUuid);
    this.#awaitsOutput = type === 'shell' || type === 'command' ? uuid : undefined;
    switch (type) {
      case 'prompt':
        return [promptEvent(said.text, uuid)];
      case 'task-end':
        return [taskEndEvent(said, uuid)];
      case 'agent-message': {
        const label = 'Message from an agent';
        const steps = [whole('phase', uuid, { label, text: said.text })];
        return [{ type, family: 'text', summary: label, steps }];
      }
      case 'shell': {
        const text = JSON.stringify({ command: said.command });
        const step = whole('tool', uuid, { action: 'start', label: 'Bash', text, byUser: true });
        return [{ type, family: 'tool', summary: `! ${said.command}`, steps: [step] }];
      }
      case 'shell-output': {
        const step: Step = { kind: 'tool', id: earlierId, action: 'end', output: said.output };
        return [{ type, family: 'tool', summary: said.output || 'No output', steps: [step] }];
      }
      case 'command': {
        const steps = [whole('phase', uuid, { label: 'Command', text: said.text, byUser: true })];
        return [{ type, family: 'state', summary: said.text, steps }];
      }
      case 'command-output': {
        const step: Step = { kind: 'phase', id: earlierId, action: 'update', output: said.output };
        return said.output ? [{ type, family: 'state', summary: said.output, steps: [step] }] : [];
      }
      default:
        return [];
    }
  }

  #readResult(block: JsonRecord, row: JsonRecord): RecordEvent {
    const id = asString(block.tool_use_id);
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    const outcome = outcomeOf(block, row);
    const agentId = asString(asRecord(row.toolUseResult).agentId);
    const childSessionId = agentId && `${this.rootId}/${agentId}`;
    const step: Step = { kind: 'tool', id, action: 'end', label: call?.label, childSessionId };
    const subject = call?.summary ?? outcome.output;
    const reason = outcome.denied && autoModeReason(outcome.output);
    const word = outcome.denied ? 'Denied' : outcome.failed ? 'Failed' : 'Done';
    return {
      type: 'tool_result',
      family: 'tool',
      summary: reason ? `Auto mode refused ${subject}: ${reason}` : `${word}: ${subject}`,
      steps: [{ ...step, ...outcome }],
      changes: changesOf(row.toolUseResult),
      raw: abridged(block),
    };
  }

  #readAssistant(row: JsonRecord): RecordEvent[] {
    const { id, content, usage, stop_reason: stopReason } = asRecord(row.message);
    // An error of the API is written down as if the model had said it.
    if (row.isApiErrorMessage) return this.#turns.end('failed', textOf(content));
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    const events = asArray(blocks).flatMap((block, index) =>
      this.#readBlock(asRecord(block), index === 0 ? row.uuid : `${row.uuid}/${index}`),
    );
    // Each block of a message is a row, and each row repeats the message's tokens.
    if (events[0] && usage && id !== this.#countedMessageId) {
      events[0].usage = usageOf(asRecord(usage));
      this.#countedMessageId = id;
    }
    const isAnswer = stopReason === 'end_turn' && events.some(({ type }) => type === 'text');
    const started = this.#turns.onWork(isAnswer ? asTime(row.timestamp) : undefined);
    // Only a terminal's main agent writes a row for its turn's end.
    const isLast = isAnswer && (row.agentId !== undefined || (row.entrypoint ?? 'cli') !== 'cli');
    return [...started, ...events, ...(isLast ? this.#turns.end('finished') : [])];
  }

  #readBlock(block: JsonRecord, id: unknown): RecordEvent[] {
    const source = { type: String(block.type), raw: abridged(block) };
    if (block.type === 'tool_use') {
      const call = { label: asString(block.name), text: JSON.stringify(block.input) };
      const summary = describeCall(call);
      this.#calls.set(block.id, { label: call.label, summary });
      const steps: Step[] = [{ kind: 'tool', id: asString(block.id), action: 'start', ...call }];
      return [{ ...source, family: 'tool', summary, steps }];
    }
    const text = asString(block.text ?? block.thinking)?.trim();
    if (!text) return [];
    const isThinking = block.type === 'thinking';
    const step = isThinking
      ? whole('reasoning', id, { text })
      : whole('message', id, { label: 'assistant', text });
    return [{ ...source, family: isThinking ? 'reasoning' : 'text', summary: text, steps: [step] }];
  }

  #readSystem(row: JsonRecord): RecordEvent[] {
    switch (row.subtype) {
      case 'turn_duration':
        return this.#turns.end('finished');
      case 'local_command': {
        const said = readUserText(textOf(row.content));
        return said.type === 'prompt' ? [] : this.#describe(said, row);
      }
      case 'compact_boundary': {
        const { trigger, preTokens, postTokens, durationMs } = asRecord(row.compactMetadata);
        const label = 'Compaction';
        const steps = [whole('phase', row.uuid, { label, durationMs: asNumber(durationMs) })];
        const raw = { trigger, preTokens, postTokens };
        this.#awaitsOutput = row.uuid;
        return [{ type: 'compact_boundary', family: 'state', summary: label, steps, raw }];
      }
      default:
        return [];
    }
  }

  #readRequest({ id, querySource }: JsonRecord): RecordEvent[] {
    if (!CONVERSATION_SOURCES.test(asString(querySource) ?? 'sdk')) return [];
    const started = this.#turns.onWork();
    if (++this.#attempts === 1) return started;
    const label = `attempt ${this.#attempts} (Claude Code does not record the cause)`;
    const steps: Step[] = [{ kind: 'retry', id: asString(id), action: 'start', label }];
    return [{ type: 'api-request', family: 'run', summary: `Retry: ${label}`, steps }];
  }

  /** A prompt that was typed, or a task that ended, during a turn joins that turn. */
  #readQueued(row: JsonRecord): RecordEvent[] {
    const { type, prompt, isMeta } = asRecord(row.attachment);
    if (type !== 'queued_command' || isMeta) return [];
    return this.#describe(readUserText(textOf(prompt)), row);
  }
}
