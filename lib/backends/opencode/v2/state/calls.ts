import type { DecodedEvent } from '@/lib/model/decoder';
import { asArray, asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';
import { type Api, sessionPath, unlessMissing } from '../api';
import type { Envelope } from '../events/envelope';
import type { Call, Source } from '../wire';

export interface RecordedCall extends Call {
  id: unknown;
  status: unknown;
  error: JsonRecord;
}

/** The tool calls of one reply of the model, as they stand now. */
export async function readCalls(
  api: Api,
  sessionId: string,
  source: Source,
): Promise<RecordedCall[]> {
  const path = sessionPath(sessionId, 'message', source.messageId);
  const message = await api.record(path).catch(unlessMissing);
  const parts = asArray(message?.content).map(asRecord);
  return parts
    .filter(({ type }) => type === 'tool')
    .map(({ id, name, state }) => {
      const { status, input, error } = asRecord(state);
      return { id, name: stringify(name), status, input: asRecord(input), error: asRecord(error) };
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
    const { assistantMessageID, id, name, input } = payload.data;
    const key = `${stringify(assistantMessageID)} ${stringify(id)}`;
    if (type === 'session.tool.input.started') this.#calls.set(key, { name: asString(name) });
    else if (type === 'session.tool.called')
      this.#calls.set(key, { ...this.#calls.get(key), input: asRecord(input) });
    else if (/\.(success|failed)$/.test(type)) this.#calls.delete(key);
  }

  clear(): void {
    this.#calls.clear();
  }
}
