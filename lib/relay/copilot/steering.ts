import type { QueuedMessage } from '@/lib/model/session';
import type { Row } from '@/lib/records/copilot/row';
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
  private queue: QueuedMessage[] = [];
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
    if (this.queue.length === 0) return;
    if (type === 'abort') this.handBack();
    if (type !== 'user.message') return;
    const read = this.queue.find(({ text, undelivered }) => !undelivered && text === data.content);
    this.setQueue(this.queue.filter((message) => message !== read && !message.undelivered));
  }

  /** Copilot drops its queue when it stops or quits, so the person gets the text back. */
  handBack(): void {
    if (this.queue.length === 0) return;
    this.setQueue(this.queue.map((message) => ({ ...message, undelivered: true })));
  }

  private async send(text: string): Promise<void> {
    if (!text.trim()) throw new Refusal('The message is empty.');
    const id = crypto.randomUUID();
    if (this.main.info?.state === 'running')
      this.setQueue([...this.queue, { id, text, commands: [] }]);
    await this.link.call({ type: 'message', text }).catch((error) => {
      this.setQueue(this.queue.filter((message) => message.id !== id));
      throw error;
    });
  }

  private async stop(): Promise<void> {
    if (!(await this.link.call({ type: 'stop' }))) throw new Refusal('Copilot did not stop.');
  }

  private setQueue(queue: QueuedMessage[]): void {
    this.queue = queue;
    this.main.describe({ queue });
  }
}
