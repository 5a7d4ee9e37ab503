import type { Home } from './home';
import type { Reply, Scripts } from './script';
import type { Terminal } from './terminal';

/** A real agent program in a terminal, with a scripted model. */
export class RealAgent {
  constructor(
    readonly home: Home,
    readonly terminal: Terminal,
    readonly scripts: Scripts,
    /** Opens the program, and waits for its prompt. */
    readonly launch: (...args: string[]) => Promise<void>,
    readonly close: () => Promise<void>,
  ) {}

  /** Types a prompt, which must be new, and has the model give these replies to it. */
  async ask(prompt: string, ...replies: Reply[]): Promise<void> {
    this.scripts.add(prompt, replies);
    await this.terminal.submit(prompt, () => this.scripts.hasSeen(prompt));
  }
}
