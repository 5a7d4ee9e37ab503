import type { QueuedMessage } from '@/lib/model/session';
import { Refusal } from './refusal';

export const MAX_QUEUED = 20;

/** Messages from a browser that a busy agent has not read, and those that it never will. */
export class MessageQueue {
  private messages: QueuedMessage[] = [];

  constructor(private readonly onChange: (queue: QueuedMessage[]) => void) {}

  /** Oldest first. */
  get waiting(): QueuedMessage[] {
    return this.messages.filter(({ undelivered }) => !undelivered);
  }

  add(text: string): QueuedMessage {
    if (this.waiting.length >= MAX_QUEUED)
      throw new Refusal(`At most ${MAX_QUEUED} messages can wait for a turn to finish.`);
    const message = { id: crypto.randomUUID(), text, commands: [] };
    this.set([...this.messages, message]);
    return message;
  }

  remove(message: QueuedMessage | undefined): void {
    this.keep(({ id }) => id !== message?.id);
  }

  /** Marks what waits as not delivered, so that the person gets the text back. */
  handBack(): void {
    if (this.waiting.length > 0)
      this.set(this.messages.map((message) => ({ ...message, undelivered: true })));
  }

  /** A new prompt shows that the person has moved on from what was handed back. */
  onPrompt(): void {
    this.keep(({ undelivered }) => !undelivered);
  }

  private keep(test: (message: QueuedMessage) => boolean): void {
    if (!this.messages.every(test)) this.set(this.messages.filter(test));
  }

  private set(messages: QueuedMessage[]): void {
    this.messages = messages;
    this.onChange(messages);
  }
}
