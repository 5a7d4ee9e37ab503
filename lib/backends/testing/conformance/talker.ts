import { commandAlertId } from '@/lib/inbox/alerts/command-alert';
import { pass, type Rig } from '@/lib/inbox/testing/rig';
import { sessionKey } from '@/lib/model/inbox';
import type { SendResult } from '@/lib/model/request';
import type { CommandPress, Run } from './run';
import type { Conversation } from './server';

/** Longer than the worker takes to pass on what became of a draft. */
const DRAFT_SETTLES_MS = 300;

/** Plays the person who replies to one session's turns, and stops them. */
export class Talker {
  readonly presses: CommandPress[] = [];
  readonly #session;
  #endedTurns = 0;
  #expectedTurn: Run['expectedTurn'];
  #lastMessage?: { text: string; send(): Promise<SendResult> };
  #hasConnected = false;
  #kills = 0;
  #announced = 0;

  constructor(
    private readonly rig: Rig,
    private readonly conversation: Conversation,
  ) {
    this.#session = { connectionId: 'c1', sessionId: conversation.sessionId };
  }

  /** A session at rest may be read only now and then, so its turn can be long in coming. */
  get isQuiet() {
    const isDue = this.#expectedTurn && this.#turns[0]?.message !== this.#expectedTurn;
    return this.#hasResults && !isDue && !(this.conversation.isRunning() && this.#turns[0]);
  }

  get #hasResults() {
    return this.presses.every(({ result, wasCutOff }) => result || wasCutOff);
  }

  get #turns() {
    return this.rig.inbox.turns().filter(({ sessionId }) => sessionId === this.#session.sessionId);
  }

  get #commands() {
    return this.rig.session(this.#session.sessionId)?.commands ?? [];
  }

  async endTurn() {
    // A turn that ended before the connection's first check is rightly no news.
    this.#hasConnected ||= this.rig.saved.get('turns')?.includes('"since"') ?? false;
    // Servers tell turns apart by their times.
    await pass(5);
    const said = `Turn ${++this.#endedTurns} is over.`;
    this.conversation.endTurn(said);
    this.#expectedTurn = this.#hasConnected ? said : undefined;
  }

  /** Replies on the turn's card if there is one, and else from the session's row. */
  say() {
    const text = `Message ${this.presses.length + 1}.`;
    const [turn] = this.#turns;
    const commandId = this.#commands.find(({ takesText }) => takesText)?.id;
    if (turn) this.#lastMessage = { text, send: () => this.rig.companion.reply(turn.key, text) };
    else if (commandId) {
      const call = { commandId, text, attemptId: text };
      this.#lastMessage = { text, send: () => this.rig.companion.command(this.#session, call) };
    } else return;
    this.#press(text, this.#lastMessage.send);
  }

  /** Presses Send again, if the last message is still in its box and no longer on its way. */
  sayAgain() {
    const { text, send } = this.#lastMessage ?? {};
    const isInBox = !this.#delivered().includes(text ?? '');
    if (send && isInBox && this.#hasResults) this.#press(text, send);
  }

  stop() {
    if (!this.#commands.some(({ id }) => id === 'stop')) return;
    const call = { commandId: 'stop', attemptId: crypto.randomUUID() };
    this.#press(undefined, () => this.rig.companion.command(this.#session, call));
  }

  /** The press behind a write that is a message or a stop. Null if there is none. */
  pressBehind(isStop: boolean, body: string): CommandPress | null | undefined {
    const text = /Message \d+\./.exec(body)?.[0];
    if (!isStop && !text) return undefined;
    const isOpen = ({ result, wasCutOff }: CommandPress) => !result && !wasCutOff;
    const press = this.presses.find((each) => each.text === text && isOpen(each));
    if (press) press.attempts++;
    return press ?? null;
  }

  onArrival(press: CommandPress) {
    press.hasArrived = true;
    this.#expectedTurn = undefined;
  }

  onServerRestart() {
    // A turn that a restart cuts off ends too.
    if (this.conversation.isRunning() || this.conversation.isStopping?.()) this.#endedTurns++;
  }

  onWorkerKilled() {
    this.#kills++;
    for (const press of this.presses) press.wasCutOff ||= !press.result;
  }

  record() {
    const prefix = `${sessionKey(this.#session)}#`;
    const keys = [...this.rig.drafts, ...this.#turns].map(({ key }) => key);
    return {
      commands: this.presses,
      heard: this.conversation.heard(),
      delivered: this.#delivered(),
      expectedTurn: this.conversation.isRunning() ? null : this.#expectedTurn,
      turns: this.#turns,
      endedTurns: this.#endedTurns,
      listedTurns: new Set(keys.filter((key) => key.startsWith(prefix))).size,
    };
  }

  #delivered() {
    return this.rig.drafts.flatMap((outcome) => ('delivered' in outcome ? outcome.delivered : []));
  }

  #press(text: string | undefined, send: () => Promise<SendResult>) {
    const press: CommandPress = { text, attempts: 0 };
    const [alertId, kills] = [commandAlertId(this.#session), this.#kills];
    this.presses.push(press);
    void send().then((result) => {
      if (press.wasCutOff) return;
      const alerts = this.rig.alerted.filter((id) => id === alertId).length;
      const wasAnnounced = result.status !== 'done' && alerts > this.#announced;
      this.#announced += Number(wasAnnounced);
      Object.assign(press, { result, wasAnnounced });
      setTimeout(() => Object.assign(press, { hadTime: kills === this.#kills }), DRAFT_SETTLES_MS);
    });
  }
}
