import type { DecodedEvent, Decoder, EventCategory, ItemKind, Step } from '@/lib/model/decoder';
import {
  asArray,
  asNumber,
  asRecord,
  asString,
  type JsonRecord,
  stringify,
} from '@/lib/model/json';
import type { Frame } from '@/lib/model/logged-event';
import type { Resolution } from '@/lib/model/resolution';
import { count, oneLine, wholeNumber } from '@/lib/model/text';
import {
  contentOf,
  errorOf,
  mountingText,
  type NoordenEvent,
  permissionOf,
  readEvent,
  seconds,
  toolNameOf,
  toolUseIdOf,
  usageOf,
} from './events/event';

type Meaning = [family: EventCategory, summary: (fields: JsonRecord) => string];

function saying(lead: string, detail: string | undefined): string {
  return detail ? `${lead}: ${oneLine(detail)}` : lead;
}

function call(lead: string): Meaning {
  return [
    'tool',
    (f) =>
      saying(
        `${permissionOf(f) === 'ask' ? 'Asks to use' : 'Uses'} ${lead}${toolNameOf(f)}`,
        JSON.stringify(f.input),
      ),
  ];
}

function outcome(lead: string): Meaning {
  return ['tool', (f) => saying(`${lead} ${f.isError ? 'failed' : 'returned'}`, contentOf(f))];
}

function amount(list: unknown, noun: string): string | undefined {
  return Array.isArray(list) ? count(list.length, noun) : undefined;
}

function requirement({ reason, pendingToolCalls }: JsonRecord): string {
  if (reason !== 'custom_tool')
    return saying('Ignored a pause of unknown reason', stringify(reason));
  const names = asArray(pendingToolCalls).map((pending) => toolNameOf(asRecord(pending)));
  return `Waits for the result of ${names.join(', ') || 'a custom tool'}`;
}

function failure(fields: JsonRecord): string {
  const { message, fatal } = errorOf(fields);
  return saying(
    fatal === undefined ? 'Error' : fatal ? 'Fatal error' : 'Recoverable error',
    message,
  );
}

function modelEnd(fields: JsonRecord): string {
  const usage = usageOf(fields);
  const tokens = usage && `${count(usage.input, 'token')} in, ${wholeNumber(usage.output)} out`;
  return saying('Model call ended', tokens);
}

const MEANINGS = new Map<string, Meaning>(
  Object.entries<Meaning>({
    'user.message': ['text', (f) => saying('User', contentOf(f))],
    'user.interrupt': ['run', () => 'Asked to stop'],
    'user.custom_tool_result': outcome('Custom tool'),
    'user.tool_confirmation': [
      'request',
      (f) => saying(`Tool use answered with “${stringify(f.decision)}”`, asString(f.reason)),
    ],
    'agent.message': ['text', (f) => saying('Agent', contentOf(f))],
    'agent.thinking': ['reasoning', (f) => saying('Thinking', contentOf(f))],
    'agent.tool_use': call(''),
    'agent.tool_result': outcome('Tool'),
    'agent.custom_tool_use': call('custom tool '),
    'agent.mcp_tools_listed': ['state', (f) => saying('MCP tools listed', amount(f.tools, 'tool'))],
    'agent.mcp_tool_use': call('MCP tool '),
    'agent.mcp_tool_result': outcome('MCP tool'),
    'agent.memory_read': ['state', (f) => saying('Read from memory', asString(f.path))],
    'agent.memory_write': ['state', (f) => saying('Wrote to memory', asString(f.path))],
    'agent.outputs_captured': [
      'state',
      (f) => saying('Outputs captured', amount(f.artifacts ?? f.outputs, 'artifact')),
    ],
    'agent.skills_mounting': ['state', (f) => `Mounting ${mountingText(f)}`],
    'agent.skills_mounted': ['state', () => 'Skills mounted'],
    'session.sandbox_starting': ['state', () => 'Starting the sandbox'],
    'session.sandbox_started': [
      'state',
      ({ ms }) => `Sandbox ready${typeof ms === 'number' ? ` in ${seconds(ms)}` : ''}`,
    ],
    'session.requires_action': ['request', requirement],
    'session.status_idle': ['run', () => 'Idle: ready, or waiting for an answer'],
    'session.status_running': ['run', () => 'Running'],
    'session.status_rescheduled': ['run', () => 'Rescheduled to continue'],
    'session.status_terminated': ['run', () => 'Terminated'],
    'session.error': ['run', failure],
    'span.model_request_start': ['run', () => 'Model call started'],
    'span.model_request_end': ['run', modelEnd],
  }),
);

/** The words are a setting. These are the ones that similar servers use. */
const DECISIONS = new Map<unknown, Resolution>([
  ['allow', 'allowed'],
  ['approve', 'allowed'],
  ['deny', 'denied'],
]);

function stepsOf({ type, fields, seq }: NoordenEvent, summary: string): Step[] {
  const step = (kind: ItemKind, action: Step['action'], more?: Partial<Step>): Step[] => [
    { kind, action, ...more },
  ];
  const own = `event-${seq}`;
  const id = toolUseIdOf(fields);
  const ending = { id, output: contentOf(fields), failed: fields.isError === true };
  switch (type) {
    case 'user.message':
    case 'agent.message': {
      const label = type === 'user.message' ? 'user' : 'assistant';
      return step('message', 'whole', { id: own, label, text: contentOf(fields) });
    }
    case 'agent.thinking':
      return step('reasoning', 'whole', { id: own, text: contentOf(fields) });
    case 'agent.tool_use':
    case 'agent.mcp_tool_use':
    case 'agent.custom_tool_use': {
      const start = { id: id ?? asString(fields.id) ?? own, label: toolNameOf(fields) };
      return [
        ...step('tool', 'start', { ...start, text: stringify(fields.input) }),
        ...(permissionOf(fields) === 'ask'
          ? step('request', 'start', { ...start, callId: start.id })
          : []),
      ];
    }
    case 'agent.tool_result':
    case 'agent.mcp_tool_result':
      return step('tool', 'end', ending);
    case 'user.custom_tool_result':
      return [
        ...step('tool', 'end', ending),
        ...step('request', 'end', { id, resolution: 'answered' }),
      ];
    case 'user.tool_confirmation':
      return step('request', 'end', { id, resolution: DECISIONS.get(fields.decision) });
    case 'session.requires_action':
      if (fields.reason !== 'custom_tool') return [];
      return asArray(fields.pendingToolCalls)
        .map(asRecord)
        .flatMap((call) =>
          step('request', 'start', {
            id: toolUseIdOf(call),
            callId: toolUseIdOf(call),
            label: toolNameOf(call),
          }),
        );
    case 'session.sandbox_starting':
      return step('phase', 'start', { id: 'sandbox', label: 'Sandbox' });
    case 'session.sandbox_started':
      return step('phase', 'end', { id: 'sandbox', durationMs: asNumber(fields.ms) });
    case 'agent.skills_mounting':
      return step('phase', 'start', { id: own, label: summary });
    case 'agent.skills_mounted':
      return step('phase', 'end');
    case 'session.status_running':
      return step('turn', 'start', { id: own });
    case 'session.status_idle':
    case 'session.status_terminated':
      return step('turn', 'end', { ending: 'finished', mayPause: type === 'session.status_idle' });
    case 'user.interrupt':
      return step('turn', 'end', { ending: 'stopped' });
    case 'session.status_rescheduled':
      return step('retry', 'start', { id: own, label: 'Rescheduled' });
    case 'session.error': {
      const { message, fatal } = errorOf(fields);
      if (fatal) return step('turn', 'end', { ending: 'failed', output: message, failed: true });
      return fatal === false ? step('retry', 'start', { id: own, label: message }) : [];
    }
    case 'span.model_request_start':
      return step('model', 'start', { id: own, label: asString(fields.model) });
    case 'span.model_request_end':
      return step('model', 'end', { durationMs: asNumber(fields.durationMs ?? fields.ms) });
    default:
      return [];
  }
}

function decode(frame: Frame): DecodedEvent<NoordenEvent> {
  const event = readEvent(frame);
  if (!event) {
    const type = frame.name ?? 'message';
    return { type, family: 'custom', summary: oneLine(frame.data), flaw: 'not-json' };
  }
  const { type, fields, seq, time } = event;
  const place = {
    type: type || 'message',
    seq,
    time,
    sessionId: asString(fields.sessionId),
    payload: event,
  };
  const [family, summarise] = MEANINGS.get(type) ?? [];
  if (!family || !summarise) {
    return { ...place, family: 'custom', summary: oneLine(frame.data), flaw: 'unknown-type' };
  }
  const summary = oneLine(summarise(fields));
  const usage = type === 'span.model_request_end' ? usageOf(fields) : undefined;
  return { ...place, family, summary, steps: stepsOf(event, summary), usage };
}

const STRUCTURE = [
  ...['type', 'seq', 'createdAt', 'processedAt', 'timestamp', 'sessionId'],
  ...['toolUseId', 'mcpToolUseId', 'id', 'evaluatedPermission', 'evaluated_permission'],
  ...['requiresConfirmation=boolean', 'isError=boolean', 'user.tool_confirmation:decision'],
  ...['tool_use', 'custom_tool_use', 'mcp_tool_use'].map((type) => `agent.${type}:name`),
  ...['reason', 'pendingToolCalls.*.toolUseId', 'pendingToolCalls.*.name'].map(
    (path) => `session.requires_action:${path}`,
  ),
  ...['fatal', 'terminal', 'recoverable', 'retryable'].flatMap((flag) => [
    `session.error:${flag}=boolean`,
    `session.error:error.${flag}=boolean`,
  ]),
  ...['usage', 'modelUsage'].flatMap((usage) =>
    ['inputTokens', 'outputTokens', 'input_tokens', 'output_tokens', 'costUsd'].map(
      (key) => `span.*:${usage}.${key}=number`,
    ),
  ),
  ...[
    'span.*:model',
    'span.*:durationMs=number',
    'ms=number',
    'agent.skills_mounting:files=number',
  ],
];

export const decoder: Decoder<NoordenEvent> = {
  decode,
  targetKeys: ['command', 'path', 'url'],
  // Fields may be flat, or under `payload`.
  structure: STRUCTURE.flatMap((entry) => [entry, entry.replace(/^([^:]*:)?/, '$1payload.')]),
  needStart: ['tool'],
  turnEndClosesRequests: false,
};
