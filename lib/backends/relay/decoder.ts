import * as v from 'valibot';
import type { DecodedEvent, Decoder } from '@/lib/model/decoder';
import { asRecord, asString } from '@/lib/model/json';
import type { Frame } from '@/lib/model/logged-event';
import { RESOLUTION_TEXT, type Resolution } from '@/lib/model/resolution';
import type { SessionInfo } from '@/lib/model/session';
import { oneLine, parseJson } from '@/lib/model/text';
import { type RelayEvent, type RelaySession, TARGET_KEYS } from '@/lib/protocol/relay';

const text = v.optional(v.string());
const number = v.optional(v.number());
const file = { path: v.string(), movedTo: text };

// An imported capture can hold anything, so what the inspector shows is checked.
const EventSchema = v.object({
  type: v.string(),
  family: v.picklist(['run', 'text', 'reasoning', 'tool', 'request', 'state', 'custom']),
  // A redacted export has none.
  summary: text,
  flaw: v.optional(v.literal('unknown-type')),
  time: number,
  sessionId: text,
  session: v.optional(v.looseObject({ title: text })),
  usage: v.optional(v.object({ input: v.number(), output: v.number() })),
  changes: v.optional(
    v.array(
      v.variant('type', [
        v.object({ ...file, type: v.literal('patch'), patch: v.string() }),
        v.object({
          ...file,
          type: v.literal('change'),
          before: v.nullable(v.string()),
          after: v.string(),
        }),
      ]),
    ),
  ),
  steps: v.optional(
    v.array(
      v.object({
        kind: v.picklist(['turn', 'retry', 'phase', 'message', 'reasoning', 'tool', 'request']),
        action: v.picklist(['start', 'delta', 'update', 'end', 'whole']),
        id: text,
        label: text,
        text,
        output: text,
        ending: v.optional(v.picklist(['finished', 'stopped', 'failed', 'interrupted'])),
        resolution: v.optional(v.picklist(Object.keys(RESOLUTION_TEXT) as Resolution[])),
        callId: text,
        childSessionId: text,
        exitCode: number,
        durationMs: number,
      }),
    ),
  ),
});

/** An empty fact is one to remove, since JSON cannot carry `undefined`. */
export function sessionInfoOf({
  accepts,
  consequences,
  facts = {},
  ...info
}: RelaySession): SessionInfo & { id: string } {
  const entries = Object.entries(asRecord(facts)).map(([label, value]) => [
    label,
    asString(value) || undefined,
  ]);
  return { ...info, facts: Object.fromEntries(entries) };
}

function decode({ name = 'message', data }: Frame): DecodedEvent<RelayEvent> {
  const json = parseJson(data);
  if (!v.is(EventSchema, json)) {
    const flaw = json === undefined ? 'not-json' : 'unknown-type';
    return { type: name, family: 'custom', summary: oneLine(data), flaw };
  }
  const payload = json as RelayEvent;
  const { type, family, summary = type, flaw, time, sessionId, steps, changes, usage } = payload;

  return {
    ...{ type, family, summary, flaw, time, sessionId, steps, changes, usage, payload },
    session: payload.session && sessionInfoOf(payload.session),
    sessionTitle: payload.session?.title,
    isHeartbeat: type === 'relay/heartbeat',
  };
}

export const decoder: Decoder<RelayEvent> = {
  decode,
  targetKeys: TARGET_KEYS,
  structure: [
    ...['type', 'family', 'flaw', 'time', 'sessionId', 'usage.input', 'usage.output', 'recheck'],
    ...['id', 'parentId', 'agent', 'state'].map((key) => `session.${key}`),
    ...['kind', 'id', 'action', 'ending', 'resolution', 'failed', 'exitCode', 'durationMs']
      .concat('denied', 'byUser', 'callId', 'childSessionId')
      .map((key) => `steps.*.${key}`),
    // A request's label holds its command.
    'steps.*.label?kind=message|tool|phase',
    ...['request.id', 'request.kind'],
    ...['settled.id', 'settled.resolution', 'choiceId', 'commandId', 'result'],
  ],
  // A browser that connects in the middle of a turn has missed its start.
  needStart: [],
  replaysAgentRecord: true,
  turnEndClosesRequests: false,
};
