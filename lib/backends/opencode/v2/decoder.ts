import type { DecodedEvent, Decoder } from '@/lib/model/decoder';
import { asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { Frame } from '@/lib/model/logged-event';
import { oneLine, parseJson } from '@/lib/model/text';
import { claim, fieldsOf } from '../fields';
import type { Envelope, Meaning } from './events/envelope';
import { MESSAGE_EVENTS } from './events/messages';
import { describeNotice, SESSION_EVENTS } from './events/notices';
import { REQUEST_EVENTS } from './events/requests';
import { TOOL_EVENTS } from './events/tools';
import { TURN_EVENTS } from './events/turns';
import type { Data, Sdk } from './published';
import { GLOBAL, ownerOf } from './wire';

type Describer = (data: JsonRecord, directory?: string) => Meaning;

const DESCRIBERS = new Map<string, Describer>(
  [SESSION_EVENTS, TURN_EVENTS, MESSAGE_EVENTS, TOOL_EVENTS, REQUEST_EVENTS].flatMap((table) =>
    Object.entries(table as Record<string, Describer>),
  ),
);

/** The paths under `data`, by event type. A plugin's events may hold anything there. */
const STRUCTURE = {
  'session.*': `sessionID parentID assistantMessageID id inboxID ordinal item.type reason finish attempt started
    error.type error.status revert.messageID cost tokens.input tokens.output tokens.reasoning`,
  'session.tool.input.started': 'name',
  'session.tool.success': 'metadata.exit=number',
  'session.tool.progress': 'metadata.sessionID',
  'permission.*': 'sessionID id requestID action reply source.messageID source.id',
  'form.*':
    'sessionID id form.id form.sessionID form.metadata.tool.messageID form.metadata.tool.id',
};

/** Decodes a frame whose JSON has been parsed already. */
export function decodeParsed(value: unknown, frame: Frame): DecodedEvent<Envelope> {
  const json = claim<Sdk.V2Event>(value);
  const type = asString(json.type) ?? frame.name ?? 'message';
  const data = asRecord(json.data);
  const directory = asString(fieldsOf(json.location).directory);
  const { sessionID, form }: Data<'session.created' | 'form.created'> = claim(data);
  const sessionId = asString(sessionID ?? fieldsOf(form).sessionID);
  const meaning = DESCRIBERS.get(type)?.(data, directory) ??
    describeNotice(type, data) ?? { family: 'custom', summary: frame.data, flaw: 'unknown-type' };
  return {
    type,
    sessionId: sessionId && ownerOf(sessionId, directory),
    sessionTitle: sessionId === GLOBAL ? 'MCP servers' : undefined,
    ...meaning,
    time: meaning.time ?? asNumber(json.created),
    summary: oneLine(meaning.summary, 200),
    payload: { data, directory },
  };
}

export const decoder: Decoder<Envelope> = {
  decode: (frame) => decodeParsed(parseJson(frame.data), frame),
  targetKeys: ['command', 'path', 'url', 'pattern', 'query', 'description'],
  structure: [
    'id',
    'type',
    'created',
    ...Object.entries(STRUCTURE).flatMap(([type, paths]) =>
      paths.split(/\s+/).map((path) => `${type}:data.${path}`),
    ),
  ],
  // Nothing is replayed, so a log may begin in the middle of anything.
  needStart: [],
  turnEndClosesRequests: true,
};
