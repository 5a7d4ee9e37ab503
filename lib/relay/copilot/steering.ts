import type { Row } from '@/lib/records/copilot/row';
import { MessageQueue } from '../core/message-queue';
import { Refusal } from '../core/refusal';
import type { AgentRow } from './agent-row';
import type { Link } from './link';

const CONSEQUENCES = {
  message: 'Copilot reads it when this turn has ended.',
  stop: 'Ends the turn and its sub-agents.',
};

/**
 * Replies to and stops one session. A message for a busy session waits in Copilot's queue, because
 * steering the turn would push its running command into the background.
 */
export class Steering {
  readonly queue = new MessageQueue((queue) => this.main.describe({ queue }));
  private isOffered = false;

  constructor(
    private readonly link: Link,
    private readonly main: AgentRow,
  ) {}

  /** Call it when the extension comes or goes. */
  refresh(): void {
    const { isUp } = this.link;
    if (isUp === this.isOffered) return;
    this.isOffered = isUp;
    this.main.describe({ consequences: CONSEQUENCES });
    this.main.show().setHandlers({
      message: isUp ? (text) => this.send(text) : undefined,
      stop: isUp ? () => this.stop() : undefined,
    });
  }

  onRow({ type, data }: Row): void {
    // Copilot drops its queue when it stops.
    if (type === 'abort') this.queue.handBack();
    if (type !== 'user.message') return;
    this.queue.remove(this.queue.waiting.find(({ text }) => text === data.content));
    this.queue.onPrompt();
  }

  private async send(text: string): Promise<void> {
    const queued = this.main.info?.state === 'running' ? this.queue.add(text) : undefined;
    await this.link.call({ type: 'message', text }).catch((error) => {
      this.queue.remove(queued);
      throw error;
    });
  }

  private async stop(): Promise<void> {
    if (!(await this.link.call({ type: 'stop' }))) throw new Refusal('Copilot did not stop.');
  }
}
