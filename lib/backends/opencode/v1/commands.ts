import type { SendResult } from '@/lib/model/request';
import type { Command, CommandCall } from '@/lib/model/session';
import { problemOf } from '@/lib/stream/server-error';
import { deliver } from '../../delivery';
import { type Api, type Engine, hasStatus, sessionPath } from './api';
import { readRunning } from './check-directory';
import type { Tracked } from './roster';
import { readMessages } from './turn';
import type { View } from './view';

const STOP: Command = {
  id: 'stop',
  label: 'Stop',
  consequence: 'Ends the turn, stops its sub-agents and withdraws their requests.',
  needsConfirmation: true,
};
const SEND: Command = { id: 'message', label: 'Send message', takesText: true };
const SEND_BUSY: Command = {
  ...SEND,
  consequence: 'The agent reads it after its current step. It answers no request.',
};
const LOOK_BACK = 20;

export function commandsFor(session: Tracked, active: boolean): Command[] {
  if (session.parentId) return active ? [STOP] : [];
  return active ? [SEND_BUSY, STOP] : [SEND];
}

/** A session belongs to the engine that holds its messages. */
async function engineOf(api: Api, { engine, id }: Tracked): Promise<Engine> {
  if (engine) return engine;
  if ((await readMessages(api, 'v1', id, 1)).length > 0) return 'v1';
  const second = await readMessages(api, 'v2', id, 1).catch((error) => {
    if (hasStatus(error, 200, 404)) return [];
    throw error;
  });
  return second.length > 0 ? 'v2' : 'v1';
}

/** Runs commands. OpenCode cannot drop a repeated message, so a retry first looks for it. */
export class Commander {
  /** By attempt: the user's messages that were there before we first sent ours. */
  readonly #unconfirmed = new Map<string, unknown[]>();

  constructor(private readonly view: View) {}

  async run(sessionId: string, call: CommandCall): Promise<SendResult> {
    const { api, roster } = this.view;
    const session = roster.sessions.get(sessionId);
    try {
      if (!session) return { status: 'gone', message: 'OpenCode no longer has this session.' };
      const engine = await engineOf(api, session);
      if (call.commandId === STOP.id) await this.#stop(session, engine);
      else await this.#send(session, engine, call);
      return { status: 'done' };
    } catch (error) {
      const message = hasStatus(error, 404)
        ? 'OpenCode no longer has this session.'
        : problemOf(api.explain(error)).message;
      return { status: 'failed', message };
    }
  }

  async #post(
    sessionId: string,
    path: string,
    body: object,
    tookEffect: () => Promise<boolean>,
  ): Promise<void> {
    const { api, host } = this.view;
    const delivery = await deliver(host, api.client, { sessionId, url: api.url(path), body });
    if (delivery.fate === 'accepted') return;
    if (delivery.fate === 'refused' || !(await tookEffect())) throw delivery.error;
  }

  #stop({ id, directory }: Tracked, engine: Engine): Promise<void> {
    const path = `${sessionPath(engine, id)}/${engine === 'v1' ? 'abort' : 'interrupt'}`;
    const isIdle = async (): Promise<boolean> =>
      !(await readRunning(this.view, engine, directory)).sessions.has(id);
    return this.#post(id, path, {}, isIdle);
  }

  async #send(
    { id, agent }: Tracked,
    engine: Engine,
    { text, attemptId }: CommandCall,
  ): Promise<void> {
    const copies = async (): Promise<unknown[]> => {
      const messages = await readMessages(this.view.api, engine, id, LOOK_BACK);
      return messages.filter((m) => m.role === 'user' && m.text === text).map((m) => m.info.id);
    };
    const found = await copies();
    const before = this.#unconfirmed.get(attemptId) ?? found;
    const hasOurs = (ids: unknown[]): boolean => ids.some((copy) => !before.includes(copy));
    this.#unconfirmed.set(attemptId, before);
    if (!hasOurs(found)) {
      // Without `agent`, a session that only plans would go on with the default one, which edits.
      const [route, body] =
        engine === 'v1'
          ? ['prompt_async', { agent, parts: [{ type: 'text', text }] }]
          : ['prompt', { prompt: { text } }];
      await this.#post(id, `${sessionPath(engine, id)}/${route}`, body, async () =>
        hasOurs(await copies()),
      );
    }
    this.#unconfirmed.delete(attemptId);
  }
}
