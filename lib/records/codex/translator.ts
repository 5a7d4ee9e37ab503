import type { Step } from '@/lib/model/decoder';
import { asNumber, asRecord, asString, asTime, type JsonRecord } from '@/lib/model/json';
import { oneLine, parseJson } from '@/lib/model/text';
import { describeCall } from '../describe-call';
import { abridged, type RecordEvent, type Translator, turnEvent } from '../record';
import { describeItem, textOf } from './items';
import { commandText, itemOf } from './saved-item';

type Description = Omit<RecordEvent, 'type'>;

const SHELL_TOOLS = ['exec_command', 'shell', 'shell_command'];
/** The newer models call their tools from a script. The terminal shows those calls, and not the script. */
const SCRIPT_TOOLS = ['exec', 'wait'];
/** The lines that Codex puts before a command's output when it tells the model. */
const OUTPUT_HEAD = /^(?:[A-Z][^\n]*\n){1,6}?Output:\n/;

/** Reads a rollout, the record of one Codex thread. Ids are those that Codex's daemon uses too. */
export class CodexTranslator implements Translator {
  /** The tool of each call whose end has not been read. */
  readonly #calls = new Map<unknown, string>();
  #totalTokens?: unknown;

  translate(row: JsonRecord): RecordEvent[] {
    const payload = asRecord(row.payload);
    const time = asTime(row.timestamp);
    const isCall = row.type === 'response_item';
    const events = isCall ? this.#readCall(payload) : this.#readEvent(payload, row);
    const source = events.length > 0 ? abridged(payload) : undefined;
    return events.map(({ summary, ...event }) => ({
      type: String(payload.type),
      time,
      ...event,
      summary: oneLine(summary),
      raw: source,
    }));
  }

  #readEvent(payload: JsonRecord, row: JsonRecord): Description[] {
    if (row.type !== 'event_msg') return [];
    const id = asString(payload.turn_id);
    // An older Codex saves no items, and gives these rows no id.
    const older = (item: JsonRecord): Description[] => [
      describeItem({ id: `${payload.type} ${row.timestamp}`, ...item }, true),
    ];
    switch (payload.type) {
      case 'task_started':
        return [turnEvent({ id, action: 'start' })];
      case 'task_complete': {
        const output = asString(asRecord(payload.error).message);
        return [turnEvent({ id, action: 'end', ending: output ? 'failed' : 'finished', output })];
      }
      case 'turn_aborted':
        return [turnEvent({ id, action: 'end', ending: 'stopped' })];
      case 'item_completed': {
        const item = itemOf(asRecord(payload.item));
        this.#calls.delete(item.id);
        return [describeItem(item, true)];
      }
      case 'token_count':
        return this.#readTokens(asRecord(payload.info));
      case 'user_message':
        return older({ type: 'userMessage', text: payload.message });
      case 'agent_message':
        return older({ type: 'agentMessage', text: payload.message });
      case 'agent_reasoning':
        return older({ type: 'reasoning', summary: [payload.text] });
      case 'context_compacted':
        return older({ type: 'contextCompaction' });
      default:
        return [];
    }
  }

  /** An item is saved only when it ends, so a call's start comes from what the model sent. */
  #readCall(payload: JsonRecord): Description[] {
    const id = asString(payload.call_id);
    if (payload.type === 'function_call' || payload.type === 'custom_tool_call') {
      const name = asString(payload.name) ?? '';
      const text = asString(payload.arguments ?? payload.input);
      if (SCRIPT_TOOLS.includes(name)) return [];
      const { cmd, command = cmd } = asRecord(parseJson(text ?? ''));
      const call = SHELL_TOOLS.includes(name)
        ? { label: 'shell', text: JSON.stringify({ command: commandText(command) }) }
        : { label: name, text };
      this.#calls.set(id, call.label);
      const steps: Step[] = [{ kind: 'tool', id, action: 'start', ...call }];
      return [{ family: 'tool', summary: describeCall(call), steps }];
    }
    const label = this.#calls.get(id);
    if (!String(payload.type).endsWith('_call_output') || !this.#calls.delete(id)) return [];
    const told = asString(payload.output) ?? textOf(payload.output);
    const head = OUTPUT_HEAD.exec(told)?.[0] ?? '';
    const output = told.slice(head.length);
    const code = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(head)?.[1];
    const exitCode = code ? Number(code) : undefined;
    // A command that outlives its call ends later, as an item.
    const action = label === 'shell' && /^Process running/m.test(head) ? 'update' : 'end';
    const steps: Step[] = [{ kind: 'tool', id, action, output, exitCode }];
    const summary = action === 'update' ? 'Still running' : output || 'No output';
    return [{ family: 'tool', summary, steps }];
  }

  /** Codex repeats its last count when only a rate limit has changed. */
  #readTokens({ total_token_usage: sums, last_token_usage: last }: JsonRecord): Description[] {
    const total = asRecord(sums).total_tokens;
    if (total === undefined || total === this.#totalTokens) return [];
    this.#totalTokens = total;
    const { input_tokens: input, output_tokens: output } = asRecord(last);
    const usage = { input: asNumber(input) ?? 0, output: asNumber(output) ?? 0 };
    return [{ family: 'state', summary: `${usage.input} tokens in, ${usage.output} out`, usage }];
  }
}
