import {
  type Fields,
  fieldsOf,
  listOf,
  numberOf,
  shown,
  textOf,
  timeOf,
} from '@/lib/backends/loose';
import type { Description, Dialect, Family, ItemKind, Step } from '@/lib/model/dialect';
import type { Frame } from '@/lib/model/logged-event';
import type { Usage } from '@/lib/model/session';
import { count, oneLine, parseJson } from '@/lib/model/text';

type Meaning = [family: Family, summary: string, steps?: Step[]];

function step(kind: ItemKind, id: unknown, action: Step['action'], more?: Partial<Step>): Step {
  return { kind, id: textOf(id), action, ...more };
}

function contentOf(content: unknown): string {
  if (!Array.isArray(content)) return shown(content);
  return content.map((part) => textOf(fieldsOf(part).text) ?? shown(part)).join('\n');
}

function runStarted({ runId, input }: Fields): Meaning {
  const { resume, messages } = fieldsOf(input);
  const answers = listOf(resume)
    .map(fieldsOf)
    .map(({ interruptId, status }) =>
      step('request', interruptId, 'end', { output: shown(status) }),
    );
  const { id, role, content } = fieldsOf(listOf(messages).at(-1));
  const said =
    role === 'user'
      ? [step('message', id, 'whole', { label: role, text: contentOf(content) })]
      : [];
  return ['run', 'Run started', [...answers, step('turn', runId, 'start'), ...said]];
}

function runFinished({ runId, outcome }: Fields): Meaning {
  const { type, interrupts } = fieldsOf(outcome);
  const asked = listOf(interrupts)
    .map(fieldsOf)
    .map(({ id, message, reason }) =>
      step('request', id, 'start', { label: shown(message ?? reason) }),
    );
  const output = type === 'cancelled' ? 'Cancelled' : asked[0] ? 'Interrupted' : 'Finished';
  const summary = `Run ${output.toLowerCase()}${asked[0] ? `: ${asked[0].label}` : ''}`;
  // The interrupts come last, so that the run's end does not withdraw what it has just raised.
  return [
    asked[0] ? 'request' : 'run',
    summary,
    [step('turn', runId, 'end', { output }), ...asked],
  ];
}

/** Text, reasoning and tool calls are all streamed in the same few parts. */
function streamed(
  family: Family,
  kind: ItemKind,
  part: string,
  fields: Fields,
): Meaning | undefined {
  const id = kind === 'tool' ? fields.toolCallId : fields.messageId;
  const label = textOf(fields.toolCallName ?? fields.role);
  const noun = { tool: 'Tool call', text: 'Message' }[family as string] ?? 'Reasoning';
  const delta = step(kind, id, 'delta', { text: textOf(fields.delta) });
  const quoted = JSON.stringify(delta.text?.slice(0, 200) ?? '');
  switch (part) {
    case 'START':
      return [
        family,
        `${noun} begins${label ? `: ${label}` : ''}`,
        [step(kind, id, 'start', { label })],
      ];
    case kind === 'tool' ? 'ARGS' : 'CONTENT':
      return [family, quoted, [delta]];
    case 'CHUNK':
      return [family, quoted, [step(kind, id, 'update', { label }), delta]];
    case 'END':
      // A call's end only closes its arguments: it lasts until its result.
      return kind === 'tool'
        ? [family, 'Arguments complete', [delta]]
        : [family, `${noun} complete`, [step(kind, id, 'end')]];
    default:
      return undefined;
  }
}

function meaningOf(type: string, fields: Fields): Meaning | undefined {
  const { stepName, subagentRunId, message } = fields;
  switch (type) {
    case 'RUN_STARTED':
      return runStarted(fields);
    case 'RUN_FINISHED':
      return runFinished(fields);
    case 'RUN_ERROR': {
      const output = `Run failed: ${shown(message)}`;
      return ['run', output, [step('turn', undefined, 'end', { output, failed: true })]];
    }
    case 'STEP_STARTED':
      return [
        'run',
        `Step started: ${shown(stepName)}`,
        [step('phase', stepName, 'start', { label: shown(stepName) })],
      ];
    case 'STEP_FINISHED':
      return ['run', `Step finished: ${shown(stepName)}`, [step('phase', stepName, 'end')]];
    case 'SUBAGENT_STARTED': {
      const label = `Sub-agent ${shown(fields.name)}`;
      return ['run', `${label} started`, [step('phase', subagentRunId, 'start', { label })]];
    }
    case 'SUBAGENT_FINISHED':
      return ['run', 'Sub-agent finished', [step('phase', subagentRunId, 'end')]];
    case 'SUBAGENT_ERROR':
      return [
        'run',
        `Sub-agent failed: ${shown(message)}`,
        [step('phase', subagentRunId, 'end', { failed: true })],
      ];
    case 'TOOL_CALL_RESULT': {
      const output = contentOf(fields.content);
      return [
        'tool',
        `Tool result: ${output}`,
        [step('tool', fields.toolCallId, 'end', { output })],
      ];
    }
    case 'REASONING_START':
    case 'THINKING_START':
      return ['reasoning', 'The model begins to reason'];
    case 'REASONING_END':
    case 'THINKING_END':
      return ['reasoning', 'The model has reasoned'];
    case 'REASONING_ENCRYPTED_VALUE':
      return ['reasoning', 'Encrypted reasoning'];
    case 'STATE_SNAPSHOT':
      return ['state', 'The whole state'];
    case 'STATE_DELTA':
      return [
        'state',
        `State changed: ${listOf(fields.delta)
          .map((each) => shown(fieldsOf(each).path))
          .join(', ')}`,
      ];
    case 'MESSAGES_SNAPSHOT':
      return [
        'state',
        `The whole conversation: ${count(listOf(fields.messages).length, 'message')}`,
      ];
    case 'ACTIVITY_SNAPSHOT':
    case 'ACTIVITY_DELTA':
      return ['state', `Activity: ${shown(fields.activityType)}`];
    case 'RAW':
      return ['custom', `Raw event from ${textOf(fields.source) ?? 'another system'}`];
    case 'CUSTOM':
      return ['custom', shown(fields.name)];
  }
  const [, subject, part = ''] = /^(.+)_([A-Z]+)$/.exec(type) ?? [];
  if (subject === 'TEXT_MESSAGE') return streamed('text', 'message', part, fields);
  if (subject === 'TOOL_CALL') return streamed('tool', 'tool', part, fields);
  const reasons = subject === 'REASONING_MESSAGE' || subject === 'THINKING_TEXT_MESSAGE';
  return reasons ? streamed('reasoning', 'reasoning', part, fields) : undefined;
}

function usageOf(value: unknown): Usage | undefined {
  const entries = listOf(value).map(fieldsOf);
  const sum = (key: string): number =>
    entries.reduce((total, entry) => total + (numberOf(entry[key]) ?? 0), 0);
  return entries[0] && { input: sum('inputTokens'), output: sum('outputTokens') };
}

function describe({ name = 'message', data }: Frame): Description {
  const json = parseJson(data);
  const fields = fieldsOf(json);
  const type = textOf(fields.type) ?? name;
  const meaning = meaningOf(type.replace(/([a-z])([A-Z])/g, '$1_$2').toUpperCase(), fields);
  if (json === undefined || !meaning) {
    const flaw = json === undefined ? 'not-json' : 'unknown-type';
    return { type, family: 'custom', summary: oneLine(data), flaw };
  }
  const [family, summary, steps] = meaning;
  const time = timeOf(fields.timestamp);
  return {
    type,
    family,
    summary: oneLine(summary, 200),
    steps,
    time,
    usage: usageOf(fields.usage),
  };
}

/** Standard AG-UI. No backend speaks it, so it is met only in imported files. */
export const agUi: Dialect = {
  describe,
  needStart: ['message', 'reasoning', 'tool', 'phase'],
  // A run need not echo the answers that it was started with.
  turnEndClosesRequests: true,
};
