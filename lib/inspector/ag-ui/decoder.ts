import type { DecodedEvent } from '@/lib/model/decoder';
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
import type { Dialect } from '../events/session';
import { customInterrupt, runFailed, runFinished, runStarted } from './runs';
import { contentOf, conversationSteps, type Meaning, step, streamed } from './steps';

function meaningOf(type: string, fields: JsonRecord): Meaning | undefined {
  const { stepName, subagentRunId, message } = fields;
  switch (type) {
    case 'RUN_STARTED':
      return runStarted(fields);
    case 'RUN_FINISHED':
      return runFinished(fields);
    case 'RUN_ERROR':
      return runFailed(fields);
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
        // The call may have been made in an earlier run, which the file need not hold.
        [step('tool', fields.toolCallId, 'whole', { output })],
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
        conversationSteps(fields.messages),
      ];
    case 'ACTIVITY_SNAPSHOT':
    case 'ACTIVITY_DELTA':
      return ['state', `Activity: ${stringify(fields.activityType)}`];
    case 'RAW':
      return ['custom', `Raw event from ${asString(fields.source) ?? 'another system'}`];
    case 'CUSTOM':
      return fields.name === 'on_interrupt'
        ? customInterrupt(fields)
        : ['custom', stringify(fields.name)];
    default:
      return streamed(type, fields);
  }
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
    sessionId: asString(fields.threadId),
    usage: usageOf(fields.usage),
  };
}

/** Standard AG-UI. No backend speaks it, so it is met only in imported files. */
export const agUi: Dialect = {
  decode,
  structure: [
    ...['type', 'timestamp', 'threadId', 'runId', 'parentRunId', 'subagentRunId'],
    ...['messageId', 'role', 'toolCallId', 'toolCallName', 'stepName', 'CUSTOM:name'],
    ...['usage.*.inputTokens', 'usage.*.outputTokens', 'outcome.type'],
    ...['id', 'toolCallId'].map((key) => `outcome.interrupts.*.${key}`),
    ...['interruptId', 'status'].map((key) => `input.resume.*.${key}`),
    'input.resume.*.payload.approved=boolean',
    ...['messages', 'input.messages'].flatMap((list) =>
      ['id', 'role', 'toolCallId', 'toolCalls.*.id', 'toolCalls.*.function.name'].map(
        (path) => `${list}.*.${path}`,
      ),
    ),
  ],
  needStart: ['message', 'reasoning', 'tool', 'phase'],
  turnEndClosesRequests: true,
  asksBetweenTurns: true,
  namesSessionOnce: true,
};
