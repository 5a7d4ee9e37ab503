import { deliveryOf } from '@/lib/engine/delivery';
import type { MessageSearch } from '@/lib/engine/driver';
import type { Delivery } from '@/lib/model/delivery';
import { asRecord, asString } from '@/lib/model/json';
import { type Command, type CommandCall, isActive, type Session } from '@/lib/model/session';
import { claim, fieldsOf, type SchemaOf } from '../fields';
import type { Message } from '../message';
import { type ApiVersion, absentOn, sessionPath } from './api';
import type { Sdk, SessionFields } from './published';
import type { Terminal } from './state/terminal';
import { readMessages } from './state/turn';

const STOP: Command = {
  id: 'stop',
  label: 'Stop',
  consequence: 'Ends the turn, stops its sub-agents and withdraws their requests.',
  needsConfirmation: true,
};
export const SEND: Command = { id: 'message', label: 'Send message', takesText: true };
const SEND_BUSY: Command = {
  ...SEND,
  consequence: 'The agent reads it after its current step. It answers no request.',
};
/** How many messages are read for the last prompt's settings, and for a message in doubt. */
const LOOK_BACK = 20;
const SEARCH_BACK = 500;

export function commandsFor({ parentId, state }: Omit<Session, 'commands'>): Command[] {
  if (parentId) return isActive(state) ? [STOP] : [];
  return isActive(state) ? [SEND_BUSY, STOP] : [{ ...SEND, isReply: true }];
}

/** A session belongs to the API that holds its messages. */
export async function apiVersionOf({ api, runs }: Terminal, id: string): Promise<ApiVersion> {
  const known = runs.get(id)?.apiVersion;
  if (known) return known;
  if ((await readMessages(api, 1, id, 1)).length > 0) return 1;
  return (await readMessages(api, 2, id, 1).catch(absentOn(200, 404)))?.length ? 2 : 1;
}

/** A message without these resets them: a session that only plans would go on to edit. */
function settingsOf(
  session: SessionFields,
  messages: Message[],
): SchemaOf<Sdk.SessionPromptAsyncData['body']> {
  const last = messages.find(({ role }) => role === 'user')?.info ?? {};
  const {
    providerID,
    id,
    modelID = id,
    // Earlier releases kept the variant beside the model.
    variant = asRecord(last).variant,
  } = fieldsOf(session.model ?? last.model);
  return {
    agent: session.agent ?? last.agent,
    model: modelID ? { providerID, modelID } : undefined,
    variant: variant === 'default' ? undefined : variant,
  };
}

export async function runCommand(
  terminal: Terminal,
  id: string,
  { commandId, text }: Pick<CommandCall, 'commandId' | 'text'>,
): Promise<Delivery> {
  const session = await terminal.api.get(sessionPath(id)).catch(absentOn(404));
  if (!session) return { result: 'already-settled', message: 'This session no longer exists.' };
  const apiVersion = await apiVersionOf(terminal, id);
  const post = async (route: string, body: object): Promise<Delivery> =>
    deliveryOf(await terminal.post(id, `${sessionPath(id, apiVersion)}/${route}`, body));
  if (commandId === STOP.id) return post(apiVersion === 1 ? 'abort' : 'interrupt', {});
  if (apiVersion === 2) return post('prompt', { prompt: { text } });
  const messages = await readMessages(terminal.api, 1, id, LOOK_BACK);
  const settings = settingsOf(claim(session), messages);
  return post('prompt_async', { ...settings, parts: [{ type: 'text', text }] });
}

/** A position is the id of the session's latest message. */
export async function findMessage(
  terminal: Terminal,
  id: string,
  text: string,
  after?: string,
): Promise<MessageSearch> {
  const apiVersion = await apiVersionOf(terminal, id);
  const limit = after === undefined ? 1 : SEARCH_BACK;
  const messages = await readMessages(terminal.api, apiVersion, id, limit);
  const end = messages.findIndex(({ info }) => info.id === after);
  const later = after === undefined ? [] : messages.slice(0, end < 0 ? undefined : end);
  return {
    position: asString(messages[0]?.info.id) ?? 'start',
    isFound: later.some((each) => each.role === 'user' && each.text.trim() === text.trim()),
  };
}
