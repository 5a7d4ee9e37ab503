import { plainMessage } from '@/lib/records/codex/question-reply';
import { messageOf, Refusal } from '../../core/refusal';
import type { Outgoing } from '../cards/asides';
import type { Reply } from '../cards/decisions';
import type { Responder } from '../requests';
import { MESSAGE_PREFIX } from '../state/asks';
import type { Fact } from '../state/fact';
import type { ThreadState } from '../state/thread-state';
import { openTurnId } from '../state/turns';
import type { Calls, DefaultMode, ServerRequest } from '../wire';
import type { Rpc } from './rpc';

const CONFIRM_TIMEOUT_MS = 5_000;

export interface SteeredThread {
  id: string;
  state(): ThreadState;
  apply(fact: Fact): void;
  /** Resolves once the state holds all that the daemon has told so far. */
  catchUp(): Promise<void>;
  /** Resolves to false if the state does not come to pass the test in time. */
  until(test: (state: ThreadState) => boolean, timeoutMs: number): Promise<boolean>;
}

/** All that a browser does to a thread on the daemon: answers, messages and stops. */
export class Steering implements Responder {
  constructor(
    private readonly rpc: Rpc,
    private readonly thread: SteeredThread,
    readonly takesInput: boolean,
  ) {}

  async answer({ id, params }: ServerRequest, { result, note }: Reply): Promise<boolean> {
    const isOver = ({ asks }: ThreadState): boolean =>
      !asks.open.some((ask) => ask.kind === 'request' && ask.request.id === id);
    const turnId = params.turnId ?? openTurnId(this.thread.state().turns);
    if (note?.trim() && !isOver(this.thread.state())) {
      if (!turnId) throw new Refusal('Codex takes a note only while a turn runs.');
      await this.steer(note, turnId);
    }
    if (isOver(this.thread.state())) return false;
    this.rpc.reply(id, result);
    if (await this.thread.until(isOver, CONFIRM_TIMEOUT_MS)) return true;
    throw new Error('Codex has not confirmed the answer.');
  }

  async send({ text, leavesPlanMode }: Outgoing): Promise<void> {
    const collaborationMode = leavesPlanMode ? await this.defaultMode() : undefined;
    const turnId = await this.runningTurn();
    if (turnId && collaborationMode) throw new Refusal('Codex has already begun another turn.');
    try {
      if (turnId) return await this.steer(text, turnId);
    } catch (error) {
      // A turn that ended just then takes no more, so the message begins the next.
      if (!(error instanceof Refusal) || (await this.runningTurn())) throw error;
    }
    await this.track(text, async (message) => {
      const { turn } = await this.rpc.call('turn/start', { ...message, collaborationMode });
      return turn.id;
    });
  }

  /** Codex lets a command run on after an interrupt, so those of this turn are ended too. */
  async stop(): Promise<void> {
    const { id: threadId } = this.thread;
    const turnId = await this.runningTurn();
    if (!turnId) throw new Refusal('The session is not running.');
    const earlier = this.thread.state().turns.running.filter((one) => one.turnId !== turnId);
    await this.rpc.call('turn/interrupt', { threadId, turnId });
    const spared = earlier.map(({ item }) => item.id);
    // The turn is stopped either way, and a command that goes on is shown as still running.
    await this.endCommands(spared).catch((error) => console.error(messageOf(error)));
  }

  private async endCommands(spared: string[]): Promise<void> {
    const { id: threadId } = this.thread;
    const { data } = await this.rpc.call('thread/backgroundTerminals/list', { threadId });
    for (const { processId } of data.filter(({ itemId }) => !spared.includes(itemId)))
      await this.rpc.call('thread/backgroundTerminals/terminate', { threadId, processId });
  }

  private async runningTurn(): Promise<string | undefined> {
    await this.thread.catchUp();
    return openTurnId(this.thread.state().turns);
  }

  /** A mode replaces the thread's model and effort, so it has to repeat them. */
  private async defaultMode(): Promise<DefaultMode> {
    const threadId = this.thread.id;
    const { thread } = await this.rpc.call('thread/read', { threadId });
    const { model, reasoningEffort = null } = thread;
    if (!model) throw new Refusal('Codex does not tell its model. Approve in the terminal.');
    const settings = { model, reasoning_effort: reasoningEffort, developer_instructions: null };
    return { mode: 'default', settings };
  }

  private steer(text: string, expectedTurnId: string): Promise<void> {
    return this.track(text, async (message) => {
      const { turnId } = await this.rpc.call('turn/steer', { ...message, expectedTurnId });
      return turnId;
    });
  }

  /** The id comes back on the item that shows the model has read the message. */
  private async track(
    text: string,
    post: (message: Calls['turn/start']) => Promise<string>,
  ): Promise<void> {
    const messageId = `${MESSAGE_PREFIX}${crypto.randomUUID()}`;
    this.thread.apply({ type: 'sending', messageId, text: plainMessage(text) });
    try {
      const turnId = await post({
        threadId: this.thread.id,
        clientUserMessageId: messageId,
        input: [{ type: 'text', text, text_elements: [] }],
      });
      this.thread.apply({ type: 'sent', messageId, turnId });
    } catch (error) {
      this.thread.apply({ type: 'not-sent', messageId });
      throw error;
    }
  }
}
