import { MessageQueue } from '../../core/message-queue';
import { Refusal } from '../../core/refusal';
import type { SessionHandle } from '../../core/session-handle';
import type { Turn, TurnChange } from '../turn';
import { ModLink } from './mod-link';

const ZERO_WIDTH_SPACE = '\u200b';
const CONSEQUENCES = {
  message: 'Claude Code reads it when this turn has finished.',
  stop: 'Ends the turn and its running command. Work in the background goes on.',
};

interface Steered {
  turn(): Turn;
  hasDialog(): boolean;
}

/**
 * Replies to and stops one conversation. A message for a busy session waits here, because one that
 * waited in Claude Code would run even after a stop, or in the next conversation after /clear.
 */
export class Steering {
  readonly link = new ModLink((isPresent) => this.offer(isPresent));
  readonly queue = new MessageQueue((queue) => this.handle.describe({ queue }));
  private isOffered = false;
  private isSending = false;

  constructor(
    private readonly handle: SessionHandle,
    private readonly session: Steered,
  ) {}

  /** Sends the next waiting message, if the session can take it now. */
  review(): void {
    const [next] = this.queue.waiting;
    if (!next || !this.isFree()) return;
    this.submit(next.text).then(
      () => this.queue.remove(next),
      () => this.queue.handBack(),
    );
  }

  onTurnChange(change: TurnChange): void {
    if (change.action === 'end' && change.ending !== 'finished') this.queue.handBack();
  }

  close(): void {
    this.queue.handBack();
    this.link.close();
  }

  private offer(isPresent: boolean): void {
    if (isPresent === this.isOffered) return;
    this.isOffered = isPresent;
    this.handle.setHandlers({
      message: isPresent ? (text) => this.reply(text) : undefined,
      stop: isPresent ? () => this.stop() : undefined,
    });
    if (isPresent) this.handle.describe({ consequences: CONSEQUENCES });
    else this.queue.handBack();
  }

  private isFree(): boolean {
    return this.session.turn().phase === 'resting' && !this.session.hasDialog() && !this.isSending;
  }

  private async reply(text: string): Promise<void> {
    if (this.isFree()) return this.submit(text);
    if (this.session.turn().phase === 'resting' && !this.isSending)
      throw new Refusal('Claude Code has a dialog open. Close it in the terminal first.');
    this.queue.add(text);
  }

  private async submit(text: string): Promise<void> {
    // Claude Code refuses a leading slash from a mod, even in a path.
    const prefix = text.trimStart().startsWith('/') ? ZERO_WIDTH_SPACE : '';
    this.isSending = true;
    try {
      await this.link.send({ type: 'reply', text: prefix + text });
    } finally {
      this.isSending = false;
    }
  }

  private async stop(): Promise<void> {
    await this.link.send({ type: 'stop' });
    this.queue.handBack();
  }
}
