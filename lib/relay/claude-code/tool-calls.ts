import { formatPatch, type StructuredPatchHunk } from 'diff';
import * as v from 'valibot';
import { hashOf } from '@/lib/backends/relay/protocol';
import type { Step } from '@/lib/model/decoder';
import {
  asArray,
  asNumber,
  asRecord,
  asString,
  type JsonRecord,
  stringify,
} from '@/lib/model/json';
import type { AgentRequest, FileChange } from '@/lib/model/request';
import { type Resolution, resolutionOf } from '@/lib/model/resolution';
import { ALLOW, DENY } from '../core/card';
import type { AgentEvent } from '../core/hub';
import { describeCall } from '../core/session-summary';
import type { HookInput } from './hook-message';

const MAX_CALLS = 200;
/** How Claude Code words a call that was denied in the terminal. */
const REJECTED = /^[^\n]*The tool use was rejected/;

const HunkSchema = v.object({
  oldStart: v.number(),
  oldLines: v.number(),
  newStart: v.number(),
  newLines: v.number(),
  lines: v.array(v.string()),
});

export interface ToolCall {
  /** Unknown until an event other than the request has come. */
  id?: string;
  key: string;
  request?: Pick<AgentRequest, 'id' | 'kind'>;
  hasEnded?: boolean;
}

function keyOf(agentId: string | undefined, call: JsonRecord): string {
  // An answer changes the input of these two, and only one of each waits at a time.
  const isRewritten = call.tool_name === 'AskUserQuestion' || call.tool_name === 'ExitPlanMode';
  const fields = isRewritten ? [] : Object.entries(asRecord(call.tool_input));
  fields.sort(([a], [b]) => a.localeCompare(b));
  return hashOf(JSON.stringify([agentId, call.tool_name, fields]));
}

function stepOf(call: JsonRecord, action: Step['action']): Step {
  const [id, label] = [asString(call.tool_use_id), asString(call.tool_name)];
  return { kind: 'tool', id, action, label, text: JSON.stringify(call.tool_input) };
}

function outputOf(response: unknown): string {
  const { stdout, stderr } = asRecord(response);
  return typeof stdout === 'string' ? stdout + (asString(stderr) ?? '') : stringify(response);
}

function changesOf(response: unknown): FileChange[] | undefined {
  const { type, filePath: path, content, structuredPatch: hunks } = asRecord(response);
  if (typeof path !== 'string') return undefined;
  if (type === 'create') return [{ type: 'change', path, before: null, after: stringify(content) }];
  if (!v.is(v.array(HunkSchema), hunks)) return undefined;
  const file = { oldFileName: path, newFileName: path, oldHeader: undefined, newHeader: undefined };
  const patch = formatPatch({ ...file, hunks: hunks as StructuredPatchHunk[] });
  return [{ type: 'patch', path, patch }];
}

/**
 * Ties a request to its tool call. A request has no call id, and the call's own events come in any
 * order, so they are matched by agent, tool and input.
 */
export class ToolCalls {
  private readonly calls: ToolCall[] = [];

  constructor(private readonly onOutcome: (requestId: string, resolution?: Resolution) => void) {}

  /** The call that a request is about. */
  asking(input: HookInput): ToolCall {
    const key = keyOf(input.agent_id, input);
    const call = this.calls.find((one) => one.key === key && !one.request && !one.hasEnded);
    return call ?? this.add(key);
  }

  /** Nothing for an event that is not about a tool call. */
  describe(input: HookInput): Omit<AgentEvent, 'type'> | undefined {
    switch (input.hook_event_name) {
      case 'PreToolUse': {
        const { hasEnded, request, id: callId } = this.identify(input.agent_id, input);
        const start = stepOf(input, 'start');
        const steps = hasEnded ? [] : [start];
        if (request) steps.push({ kind: 'request', id: request.id, action: 'update', callId });
        return { family: 'tool', summary: describeCall(start), steps };
      }
      case 'PostToolUse':
      case 'PostToolUseFailure': {
        const call = this.identify(input.agent_id, input);
        this.end(call, true);
        const failed = input.hook_event_name === 'PostToolUseFailure';
        const agentId = asString(asRecord(input.tool_response).agentId);
        const step: Step = {
          ...stepOf(input, 'whole'),
          output: outputOf(failed ? input.error : input.tool_response),
          failed,
          durationMs: asNumber(input.duration_ms),
          childSessionId: agentId && `${input.session_id}/${agentId}`,
        };
        const summary = `${failed ? 'Failed' : 'Done'}: ${describeCall(step)}`;
        const changes = call.request ? undefined : changesOf(input.tool_response);
        return { family: 'tool', summary, steps: [step], changes };
      }
      case 'PostToolBatch': {
        const results = asArray(input.tool_calls).map(asRecord);
        const steps = results.flatMap((result) => this.endFromBatch(input.agent_id, result));
        return { family: 'tool', summary: 'All calls of this step have ended', steps };
      }
      default:
        return undefined;
    }
  }

  /** The batch is the only event of a call that was denied. */
  private endFromBatch(agentId: string | undefined, result: JsonRecord): Step[] {
    const call = this.identify(agentId, result);
    if (call.hasEnded) return [];
    const output = outputOf(result.tool_response);
    const failed = REJECTED.test(output);
    this.end(call, failed ? false : undefined);
    return [{ ...stepOf(result, 'whole'), output, failed }];
  }

  private end(call: ToolCall, hasRun: boolean | undefined): void {
    call.hasEnded = true;
    if (!call.request) return;
    const { id, kind } = call.request;
    this.onOutcome(
      id,
      hasRun === undefined ? undefined : resolutionOf(kind, hasRun ? ALLOW : DENY),
    );
  }

  private identify(agentId: string | undefined, event: JsonRecord): ToolCall {
    const id = asString(event.tool_use_id);
    const known = this.calls.find((one) => one.id === id);
    if (known) return known;
    const key = keyOf(agentId, event);
    const call = this.calls.find((one) => one.key === key && !one.id) ?? this.add(key);
    call.id = id;
    return call;
  }

  private add(key: string): ToolCall {
    const call = { key };
    if (this.calls.push(call) > MAX_CALLS) this.calls.shift();
    return call;
  }
}
