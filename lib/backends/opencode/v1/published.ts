// The types of OpenCode 1's own SDK, as the driver reads them.
import type * as Sdk from '@opencode-ai/sdk/v2/types';
import { claim, type Fields } from '../fields';

export type { Sdk };

type Payload = Sdk.GlobalEvent['payload'];
export type EventType = Payload['type'];

type PropertiesIn<Event> = Event extends { properties: infer Given } ? Given : never;
export type Properties<Type extends EventType> = PropertiesIn<Extract<Payload, { type: Type }>>;

/** The events of the second API whose type goes on with `Verb`. */
export type NextEvent<Verb extends string> = Fields<
  Properties<Extract<EventType, `session.next.${Verb}`>>
>;

export type SessionFields = Fields<Sdk.GlobalSession>;
export type AskFields = Fields<
  Sdk.PermissionRequest | Sdk.PermissionV2Request | Sdk.QuestionRequest | Sdk.QuestionV2Request
>;

/** Reads an event's properties as those of one of these types of event. */
export function propertiesOf<Type extends EventType>(
  properties: unknown,
): Fields<Properties<Type>> {
  return claim(properties);
}
