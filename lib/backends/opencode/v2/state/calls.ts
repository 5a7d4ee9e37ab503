import type { DecodedEvent } from '@/lib/model/decoder';
import { asRecord, asString, stringify } from '@/lib/model/json';
import { claim, type Fields, fieldsOf, itemsOf } from '../../fields';
import { type Api, sessionPath, unlessMissing } from '../api';
import type { Envelope } from '../events/envelope';
import type { Data, Sdk } from '../published';
import type { Call, Source } from '../wire';

export interface RecordedCall extends Call {
  id: unknown;
  status: unknown;
  error: Fields<Sdk.SessionStructuredError>;
}

/** The tool calls of one reply of the model, as they stand now. */
export async function readCalls(
  api: Api,
  sessionId: string,
  source: Source,
): Promise<RecordedCall[]> {
  const path = sessionPath(sessionId, 'message', source.messageId);
  const message = await api.record<Sdk.SessionMessageAssistant>(path).catch(unlessMissing);
  const parts = itemsOf(message?.content);
  return parts
    .filter(({ type }) => type === 'tool')
    .map(({ id, name, state }) => {
      const { status, input, error } = fieldsOf(state);
      return { id, name: stringify(name), status, input: asRecord(input), error: fieldsOf(error) };
    });
}

/** The calls that the stream has announced, until they end. It saves a read for each request. */
export class OpenCalls {
  readonly #calls = new Map<string, Partial<Call>>();

  get({ messageId, callId }: Source): Call | undefined {
    const { name, input } = this.#calls.get(`${messageId} ${callId}`) ?? {};
    return name && input ? { name, input } : undefined;
  }

  apply({ type, payload }: DecodedEvent<Envelope>): void {
    if (!payload || !type.startsWith('session.tool.')) return;
    const {
      assistantMessageID,
      id,
      name,
      input,
    }: Data<'session.tool.input.started' | 'session.tool.called'> = claim(payload.data);
    const key = `${stringify(assistantMessageID)} ${stringify(id)}`;
    if (type === 'session.tool.input.started') this.#calls.set(key, { name: asString(name) });
    else if (type === 'session.tool.called')
      this.#calls.set(key, { ...this.#calls.get(key), input: fieldsOf(input) });
    else if (/\.(success|failed)$/.test(type)) this.#calls.delete(key);
  }

  clear(): void {
    this.#calls.clear();
  }
}
