import { NOT_KEPT, namesSecretFile, withoutSecretLines } from '@/lib/cards/secret-lines';
import { holdsSecrets } from '@/lib/cards/sensitive-files';
import { scanCommand } from '@/lib/cards/shell/scan';
import type { Step } from '@/lib/model/decoder';
import { asRecord, type JsonRecord } from '@/lib/model/json';
import { oneLine, parseJson } from '@/lib/model/text';

/** The fields in which we, or an agent, put a call's output or a part of it. */
const OUTPUT_FIELD = /(output|content)$|^(text|delta|preview|stdout|stderr)$/i;
const COMMAND_FIELD = /^(command|cmd|comando)$/;
/** A stopped call may never end, so the oldest calls are forgotten. */
const MAX_OPEN_CALLS = 100;

function opensSecretFile(json: string): boolean {
  return Object.entries(asRecord(parseJson(json))).some(([field, value]) =>
    COMMAND_FIELD.test(field) && typeof value === 'string'
      ? scanCommand(value).files.some(({ path, mode }) => mode === 'reads' && holdsSecrets(path))
      : namesSecretFile([field, value]),
  );
}

function withoutOutput(json: string, { action, output = '' }: Step): string {
  const opening = oneLine(output).slice(0, 20);
  function blank(this: JsonRecord, field: string, value: unknown): unknown {
    if (typeof value !== 'string') return value;
    if (field === 'summary') return value.includes(opening) ? NOT_KEPT : value;
    // The `text` of a tool's step is its arguments.
    if (!OUTPUT_FIELD.test(field) || (field === 'text' && this.kind === 'tool')) return value;
    return action === 'delta' ? '' : NOT_KEPT;
  }
  try {
    return JSON.stringify(JSON.parse(json, blank));
  } catch {
    return NOT_KEPT;
  }
}

/**
 * Keeps the lines of secrets files out of one session's log: their diffs, and the output of calls
 * that read them. It takes the events in order, since a result seldom names its file.
 */
export class SecretFilter {
  readonly #calls = new Map<Step['id'], { input: string; isSecret?: boolean }>();

  /** True if these steps hold the output of a call whose arguments have not been seen. */
  lacksCall(steps: Step[] = []): boolean {
    return steps.some(
      ({ kind, id, text, output }) => kind === 'tool' && output && !text && !this.#calls.has(id),
    );
  }

  /** An event's data as it may be stored. `steps` are what the event decodes to. */
  clean(data: string, steps: Step[] = []): string {
    const [secret] = steps.filter((step) => step.kind === 'tool' && this.#follow(step));
    return withoutSecretLines(secret ? withoutOutput(data, secret) : data);
  }

  /** Notes a call's arguments, and returns whether the step holds output that is secret. */
  #follow({ id, action, text, output, denied }: Step): boolean {
    let call = this.#calls.get(id);
    if (text) {
      const input = action === 'delta' ? (call?.input ?? '') + text : text;
      if (input !== call?.input) call = { input };
      this.#calls.set(id, call);
      if (this.#calls.size > MAX_OPEN_CALLS) this.#calls.delete(this.#calls.keys().next().value);
    }
    if (action === 'end' || action === 'whole') this.#calls.delete(id);
    if (!call || !output || denied) return false;
    call.isSecret ??= opensSecretFile(call.input);
    return call.isSecret;
  }
}
