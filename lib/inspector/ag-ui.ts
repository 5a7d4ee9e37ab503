import type { DecodedEvent, Decoder, EventCategory, ItemKind, Step } from '@/lib/model/decoder';
import {
  asArray,
  asNumber,
  asRecord,
  asString,
  asTime,
  type JsonRecord,
  stringify,
} from '@/lib/model/json';
import type { Frame } from '@/lib/model/logged-event';
import type { Usage } from '@/lib/model/session';
import { count, oneLine, parseJson } from '@/lib/model/text';

type Meaning = [family: EventCategory, summary: string, steps?: Step[]];

function step(kind: ItemKind, id: unknown, action: Step['action'], more?: Partial<Step>): Step {
  return { kind, id: asString(id), action, ...more };
}

function contentOf(content: unknown): string {
  if (!Array.isArray(content)) return stringify(content);
  return content.map((part) => asString(asRecord(part).text) ?? stringify(part)).join('\n');
}

function runStarted({ runId, input }: JsonRecord): Meaning {
  const { resume, messages } = asRecord(input);
  const answers = asArray(resume)
    .map(asRecord)
    .map(({ interruptId, status }) =>
      step('request', interruptId, 'end', { output: stringify(status) }),
    );
  const { id, role, content } = asRecord(asArray(messages).at(-1));
  const said =
    role === 'user'
      ? [step('message', id, 'whole', { label: role, text: contentOf(content) })]
      : [];
  return ['run', 'Run started', [...answers, step('turn', runId, 'start'), ...said]];
}

function runFinished({ runId, outcome }: JsonRecord): Meaning {
  const { type, interrupts } = asRecord(outcome);
  const asked = asArray(interrupts)
    .map(asRecord)
    .map(({ id, message, reason }) =>
      step('request', id, 'start', { label: stringify(message ?? reason) }),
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
  family: EventCategory,
  kind: ItemKind,
  part: string,
  fields: JsonRecord,
): Meaning | undefined {
  const id = kind === 'tool' ? fields.toolCallId : fields.messageId;
  const label = asString(fields.toolCallName ?? fields.role);
  const noun = { tool: 'Tool call', text: 'Message' }[family as string] ?? 'Reasoning';
  const delta = step(kind, id, 'delta', { text: asString(fields.delta) });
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

function meaningOf(type: string, fields: JsonRecord): Meaning | undefined {
  const { stepName, subagentRunId, message } = fields;
  switch (type) {
    case 'RUN_STARTED':
      return runStarted(fields);
    case 'RUN_FINISHED':
      return runFinished(fields);
    case 'RUN_ERROR': {
      const output = `Run failed: ${stringify(message)}`;
      return ['run', output, [step('turn', undefined, 'end', { output, failed: true })]];
    }
    case 'STEP_STARTED':
      return [
        'run',
        `Step started: ${stringify(stepName)}`,
        [step('phase', stepName, 'start', { label: stringify(stepName) })],
      ];
    case 'STEP_FINISHED':
      return ['run', `Step finished: ${stringify(stepName)}`, [step('phase', stepName, 'end')]];
    case 'SUBAGENT_STARTED': {
      const label = `Sub-agent ${stringify(fields.name)}`;
      return ['run', `${label} started`, [step('phase', subagentRunId, 'start', { label })]];
    }
    case 'SUBAGENT_FINISHED':
      return ['run', 'Sub-agent finished', [step('phase', subagentRunId, 'end')]];
    case 'SUBAGENT_ERROR':
      return [
        'run',
        `Sub-agent failed: ${stringify(message)}`,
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
        `State changed: ${asArray(fields.delta)
          .map((each) => stringify(asRecord(each).path))
          .join(', ')}`,
      ];
    case 'MESSAGES_SNAPSHOT':
      return [
        'state',
        `The whole conversation: ${count(asArray(fields.messages).length, 'message')}`,
      ];
    case 'ACTIVITY_SNAPSHOT':
    case 'ACTIVITY_DELTA':
      return ['state', `Activity: ${stringify(fields.activityType)}`];
    case 'RAW':
      return ['custom', `Raw event from ${asString(fields.source) ?? 'another system'}`];
    case 'CUSTOM':
      return ['custom', stringify(fields.name)];
  }
  const [, subject, part = ''] = /^(.+)_([A-Z]+)$/.exec(type) ?? [];
  if (subject === 'TEXT_MESSAGE') return streamed('text', 'message', part, fields);
  if (subject === 'TOOL_CALL') return streamed('tool', 'tool', part, fields);
  const reasons = subject === 'REASONING_MESSAGE' || subject === 'THINKING_TEXT_MESSAGE';
  return reasons ? streamed('reasoning', 'reasoning', part, fields) : undefined;
}

function usageOf(value: unknown): Usage | undefined {
  const entries = asArray(value).map(asRecord);
  const sum = (key: string): number =>
    entries.reduce((total, entry) => total + (asNumber(entry[key]) ?? 0), 0);
  return entries[0] && { input: sum('inputTokens'), output: sum('outputTokens') };
}

function decode({ name = 'message', data }: Frame): DecodedEvent {
  const json = parseJson(data);
  const fields = asRecord(json);
  const type = asString(fields.type) ?? name;
  const meaning = meaningOf(type.replace(/([a-z])([A-Z])/g, '$1_$2').toUpperCase(), fields);
  if (json === undefined || !meaning) {
    const flaw = json === undefined ? 'not-json' : 'unknown-type';
    return { type, family: 'custom', summary: oneLine(data), flaw };
  }
  const [family, summary, steps] = meaning;
  const time = asTime(fields.timestamp);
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
export const agUi: Decoder = {
  decode,
  needStart: ['message', 'reasoning', 'tool', 'phase'],
  // A run need not echo the answers that it was started with.
  turnEndClosesRequests: true,
};
