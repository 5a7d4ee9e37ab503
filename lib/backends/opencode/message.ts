import { asString } from '@/lib/model/json';
import { claim, type Fields, itemsOf } from './fields';
import type { Sdk as V1 } from './v1/published';
import type { Sdk as V2 } from './v2/published';

type Info = V1.Message | V1.SessionMessage | V2.SessionMessageInfo;
type Content = V1.SessionMessageAssistant['content'] | V2.SessionMessageAssistant['content'];
export type InfoFields = Fields<Info>;
export type PartFields = Fields<V1.Part | Content[number]>;

export interface Message {
  role: unknown;
  info: InfoFields;
  parts: PartFields[];
  /** The last of what the person or the model wrote, without what OpenCode added. */
  text: string;
}

/** Reads both shapes: `{ info, parts }`, and the flat one of the routes under `/api`. */
export function messageOf(value: unknown): Message {
  const message = claim<V1.SessionMessagesResponses[200][number] | Info>(value);
  const info = claim<Info>(message.info ?? message);
  const parts: PartFields[] = itemsOf(message.parts ?? message.content);
  const said =
    parts.findLast((part) => part.type === 'text' && part.text && !part.synthetic) ?? message;
  return { role: info.role ?? info.type, info, parts, text: asString(said.text) ?? '' };
}
