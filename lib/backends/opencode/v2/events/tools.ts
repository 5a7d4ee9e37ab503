import type { Step } from '@/lib/model/decoder';
import { asNumber, asString, stringify } from '@/lib/model/json';
import { fileChanges } from '../../cards/changes';
import { fieldsOf, itemsOf } from '../../fields';
import type { Data } from '../published';
import { type Describers, errorMessage, type Meaning } from './envelope';

function call(
  data: Pick<Data<'session.tool.called'>, 'id'>,
  summary: string,
  step: Omit<Step, 'kind' | 'id'>,
): Meaning {
  return { family: 'tool', summary, steps: [{ kind: 'tool', id: asString(data.id), ...step }] };
}

function outputOf(content: Data<'session.tool.success'>['content']): string {
  const parts = itemsOf(content);
  return parts.map(({ text, name, mime }) => stringify(text ?? name ?? mime)).join('\n');
}

function argumentsOf(input: unknown): string | undefined {
  try {
    return JSON.stringify(input);
  } catch {
    // JSON can be parsed to a greater depth than it can be written.
    return 'arguments that are nested too deep to show';
  }
}

export const TOOL_EVENTS: Describers = {
  'session.tool.input.started': (data) =>
    call(data, `Calling ${stringify(data.name)}`, { action: 'start', label: asString(data.name) }),
  'session.tool.input.delta': (data) =>
    call(data, stringify(data.delta), { action: 'delta', text: asString(data.delta) }),
  'session.tool.input.ended': () => ({ family: 'tool', summary: 'The arguments are complete' }),
  'session.tool.called'(data) {
    const text = argumentsOf(data.input);
    return call(data, `Called with ${text ?? 'no arguments'}`, { action: 'update', text });
  },
  'session.tool.progress'(data) {
    const childSessionId = asString(fieldsOf(data.metadata).sessionID);
    const summary = childSessionId ? 'A sub-agent is at work' : 'The call is running';
    return call(data, summary, { action: 'update', childSessionId });
  },
  'session.tool.success'(data, directory) {
    const { exit, files } = fieldsOf(data.metadata);
    const [output, exitCode] = [outputOf(data.content), asNumber(exit)];
    const step = { action: 'end', output, exitCode, failed: Boolean(exitCode) } as const;
    return { ...call(data, `Result: ${output}`, step), changes: fileChanges(files, directory) };
  },
  'session.tool.failed'(data) {
    const output = errorMessage(data.error);
    return call(data, `Failed: ${output ?? ''}`, { action: 'end', output, failed: true });
  },
};
