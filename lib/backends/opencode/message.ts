import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';

export interface Message {
  role: unknown;
  info: JsonRecord;
  parts: JsonRecord[];
  /** The last of what the person or the model wrote, without what OpenCode added. */
  text: string;
}

/** Reads both shapes: `{ info, parts }`, and the flat one of the routes under `/api`. */
export function messageOf(message: JsonRecord): Message {
  const info = asRecord(message.info ?? message);
  const parts = asArray(message.parts ?? message.content).map(asRecord);
  const said =
    parts.findLast((part) => part.type === 'text' && part.text && !part.synthetic) ?? message;
  return { role: info.role ?? info.type, info, parts, text: asString(said.text) ?? '' };
}
