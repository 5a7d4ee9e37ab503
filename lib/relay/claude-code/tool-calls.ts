import { formatPatch, type StructuredPatchHunk } from 'diff';
import * as v from 'valibot';
import type { Step } from '@/lib/model/decoder';
import { asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { AgentRequest, FileChange } from '@/lib/model/request';
import { type Resolution, resolutionOf } from '@/lib/model/resolution';
import { hashOf } from '@/lib/protocol/relay';
import { describeCall } from '@/lib/records/describe-call';
import { ALLOW, DENY } from '../core/card';
import type { AgentEvent } from '../core/hub';
import type { HookInput } from './hook-message';

const MAX_CALLS = 200;
/** How Claude Code words a call that was denied in the terminal, or stopped there while it ran. */
const REJECTED = /^[^\n]*The tool use was rejected/;

const HunkSchema = v.object({
  oldStart: v.number(),
  oldLines: v.number(),
  newStart: v.number(),
  newLines: v.number(),
  lines: v.array(v.string()),
});

export interface ToolCall {
  /** Unknown until the transcript has told of the call. */
  id?: string;
  key: string;
  request?: Pick<AgentRequest, 'id' | 'kind'>;
  /** Until the call has ended. */
  start?: Step;
  hasStarted?: boolean;
  hasEnded?: boolean;
}

type Description = Omit<AgentEvent, 'type'>;

function keyOf(name: unknown, input: unknown): string {
  // An answer changes the input of these two, and only one of each waits at a time.
  const isRewritten = name === 'AskUserQuestion' || name === 'ExitPlanMode';
  const fields = isRewritten ? [] : Object.entries(asRecord(input));
  fields.sort(([a], [b]) => a.localeCompare(b));
  return hashOf(JSON.stringify([name, fields]));
}

/** A result's content is text, or a list of parts. */
function outputOf(content: unknown): string {
  if (!Array.isArray(content)) return stringify(content);
  return content
    .map(asRecord)
    .map(({ type, text }) => asString(text) ?? `[${type}]`)
    .join('\n');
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
 * One agent's tool calls, tied to its requests. A request has no call id, and can come before or
 * after the transcript tells of its call, so they are matched by tool and input.
 */
export class ToolCalls {
  private readonly calls: ToolCall[] = [];

  constructor(private readonly onOutcome: (requestId: string, resolution?: Resolution) => void) {}

  /** The call that a request is about. */
  asking({ tool_name: name, tool_input: input }: HookInput): ToolCall {
    const key = keyOf(name, input);
    const call = this.calls.find((one) => one.key === key && !one.request && !one.hasEnded);
    return call ?? this.add(key);
  }

  /** The model has made a call. */
  onUse({ id, name, input }: JsonRecord): Description {
    const key = keyOf(name, input);
    const call = this.calls.find((one) => one.key === key && !one.id) ?? this.add(key);
    const [callId, label] = [asString(id), asString(name)];
    call.id = callId;
    call.start = { kind: 'tool', id: callId, action: 'start', label, text: JSON.stringify(input) };
    const steps = [call.start];
    if (call.request)
      steps.push({ kind: 'request', id: call.request.id, action: 'update', callId });
    return { family: 'tool', summary: describeCall(call.start), steps };
  }

  /** The call may run, so nobody is asked about it any more. It is news only if its making was missed. */
  onStart({ toolUseId: id, name, input }: JsonRecord): Description | undefined {
    const news = this.find(id) ? undefined : this.onUse({ id, name, input });
    const call = this.find(id);
    if (call) call.hasStarted = true;
    this.report(call, ALLOW);
    return news;
  }

  /** `details` is what the tool itself returned, where `result` is what the model is told. */
  onResult(result: JsonRecord, details: unknown, sessionId: string): Description {
    const call = this.find(result.tool_use_id);
    const [output, failed] = [outputOf(result.content), result.is_error === true];
    const agentId = asString(asRecord(details).agentId);
    const step: Step = {
      ...call?.start,
      ...{ kind: 'tool', id: asString(result.tool_use_id), action: 'whole', output, failed },
      childSessionId: agentId && `${sessionId}/${agentId}`,
    };
    if (call) Object.assign(call, { hasEnded: true, start: undefined });
    const wasDenied = failed && !call?.hasStarted && REJECTED.test(output);
    if (failed) this.report(call, wasDenied ? DENY : undefined);
    else this.report(call, ALLOW);
    const outcome = wasDenied ? 'Denied' : failed ? 'Failed' : 'Done';
    const summary = `${outcome}: ${step.label ? describeCall(step) : output}`;
    const changes = call?.request ? undefined : changesOf(details);
    return { family: 'tool', summary, steps: [step], changes };
  }

  private report(call: ToolCall | undefined, choice?: typeof ALLOW | typeof DENY): void {
    const { request } = call ?? {};
    if (request) this.onOutcome(request.id, choice && resolutionOf(request.kind, choice));
  }

  private find(callId: unknown): ToolCall | undefined {
    return this.calls.find(({ id }) => id !== undefined && id === callId);
  }

  private add(key: string): ToolCall {
    const call = { key };
    if (this.calls.push(call) > MAX_CALLS) this.calls.shift();
    return call;
  }
}
