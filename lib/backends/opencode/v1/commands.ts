import { deliveryOf } from '@/lib/engine/delivery';
import type { Delivery } from '@/lib/engine/driver';
import { asRecord, type JsonRecord } from '@/lib/model/json';
import { type Command, type CommandCall, isActive, type Session } from '@/lib/model/session';
import type { Message } from '../message';
import { type ApiVersion, absentOn, sessionPath } from './api';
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
const LOOK_BACK = 20;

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
function settingsOf(session: JsonRecord, messages: Message[]): object {
  const last = messages.find(({ role }) => role === 'user')?.info ?? {};
  const {
    providerID,
    id,
    modelID = id,
    variant = last.variant,
  } = asRecord(session.model ?? last.model);
  return {
    agent: session.agent ?? last.agent,
    model: modelID ? { providerID, modelID } : undefined,
    variant: variant === 'default' ? undefined : variant,
  };
}

/** Runs commands. OpenCode cannot drop a repeated message, so a retry first looks for it. */
export class CommandSender {
  /** By attempt: the user's messages that were there before we first sent ours. */
  readonly #unconfirmed = new Map<string, unknown[]>();

  async run(terminal: Terminal, id: string, call: CommandCall): Promise<Delivery> {
    const session = await terminal.api.get(sessionPath(id)).catch(absentOn(404));
    if (!session) return { result: 'already-settled', message: 'This session no longer exists.' };
    const apiVersion = await apiVersionOf(terminal, id);
    const post = async (route: string, body: object): Promise<Delivery> =>
      deliveryOf(await terminal.post(id, `${sessionPath(id, apiVersion)}/${route}`, body));
    if (call.commandId === STOP.id) return post(apiVersion === 1 ? 'abort' : 'interrupt', {});

    const { text, attemptId } = call;
    const read = (): Promise<Message[]> => readMessages(terminal.api, apiVersion, id, LOOK_BACK);
    const copiesIn = (list: Message[]): unknown[] =>
      list.filter((m) => m.role === 'user' && m.text === text).map((m) => m.info.id);
    const messages = await read();
    const found = copiesIn(messages);
    const before = this.#unconfirmed.get(attemptId) ?? found;
    const hasOurs = (ids: unknown[]): boolean => ids.some((copy) => !before.includes(copy));
    if (hasOurs(found)) return { result: 'accepted' };

    const delivery = await (apiVersion === 1
      ? post('prompt_async', {
          ...settingsOf(asRecord(session), messages),
          parts: [{ type: 'text', text }],
        })
      : post('prompt', { prompt: { text } }));
    if (delivery.result !== 'unknown') return delivery;
    this.#unconfirmed.set(attemptId, before);
    return hasOurs(copiesIn(await read().catch(() => []))) ? { result: 'accepted' } : delivery;
  }
}
