import type { Step } from '@/lib/model/decoder';
import { asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { oneLine } from '@/lib/model/text';
import { describeCall } from '../describe-call';
import type { RecordEvent } from '../record';
import { changesIn } from './changes';

type Description = Omit<RecordEvent, 'type'>;

export const SHELL_TOOL = /^(bash|powershell)$/;
/** A shell tool's result ends with a remark such as `<command started in background with shellId: 3>`. */
const SHELL_REMARK = /<[^<>]*shellId: ([^\s>]+)([^<>]*)>$/;
const REMARK_LENGTH = 1_000;

interface Call {
  id?: string;
  label?: string;
  summary: string;
  input: JsonRecord;
}

/** One agent's tool calls, and the commands that outlive theirs. */
export class Calls {
  readonly #open = new Map<unknown, Call>();
  readonly #byShellId = new Map<unknown, Call>();

  constructor(private readonly rootId: string) {}

  get backgroundCommands(): string[] {
    return [...this.#byShellId.values()].map(({ input }) => oneLine(String(input.command)));
  }

  clear(): void {
    this.#open.clear();
    this.#byShellId.clear();
  }

  start({ toolCallId, toolName, arguments: given }: JsonRecord, byUser?: true): Description {
    // A patch comes as text.
    const input = typeof given === 'string' ? { input: given } : asRecord(given);
    const [id, label, text] = [asString(toolCallId), asString(toolName), JSON.stringify(input)];
    const summary = describeCall({ label, text });
    this.#open.set(id, { id, label, summary, input });
    const steps: Step[] = [{ kind: 'tool', id, action: 'start', label, text, byUser }];
    return { family: 'tool', summary, steps };
  }

  complete(data: JsonRecord): Description {
    const id = asString(data.toolCallId);
    const call = this.#open.get(id);
    this.#open.delete(id);
    const [result, error] = [asRecord(data.result), asRecord(data.error)];
    const output = asString(result.content) ?? asString(error.message) ?? '';
    const exitCode = asNumber(asRecord(data.shellExecution).exitCode);
    const denied = error.code === 'denied' || error.code === 'rejected' || undefined;
    const failed = !denied && (data.success === false || Boolean(exitCode));
    const step: Step = { kind: 'tool', id, action: 'end', label: call?.label, output };
    const steps: Step[] = [{ ...step, exitCode, failed, denied }];
    if (call && exitCode === undefined && data.success)
      steps.push(...this.#noteShell(call, output));
    // Reading a file gives a diff too. Copilot keeps its plans and notes in the session's folder.
    const diff = data.fileEdits ? asString(result.detailedContent) : undefined;
    const changes = changesIn(diff ?? '').filter(({ path }) => !path.includes(this.rootId));
    return {
      family: 'tool',
      summary: `${denied ? 'Denied' : failed ? 'Failed' : 'Done'}: ${call?.summary ?? output}`,
      steps,
      changes: changes.length > 0 ? changes : undefined,
    };
  }

  /** The late end of a command that ran in the background. */
  endShell(shellId: unknown, exitCode?: number): Step[] {
    const call = this.#byShellId.get(shellId);
    this.#byShellId.delete(shellId);
    const failed = Boolean(exitCode);
    return call ? [{ kind: 'tool', id: call.id, action: 'end', exitCode, failed }] : [];
  }

  #noteShell(call: Call, output: string): Step[] {
    if (call.label?.startsWith('stop_')) return this.endShell(call.input.shellId);
    const [, shellId, state = ''] = SHELL_REMARK.exec(output.slice(-REMARK_LENGTH)) ?? [];
    const code = /exit code (-?\d+)/.exec(state)?.[1];
    if (code) return this.endShell(shellId, Number(code));
    if (shellId && SHELL_TOOL.test(call.label ?? '')) this.#byShellId.set(shellId, call);
    return [];
  }
}
