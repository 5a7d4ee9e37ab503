import { Refusal } from '../../core/refusal';
import type { ModCommand } from './mod';

/** The mod gives a poll up after a minute. */
const POLL_MS = 45_000;
/** A mod that is alive polls again at once. */
const GONE_AFTER_MS = 5_000;
const ACKNOWLEDGE_MS = 8_000;

/** How Claude Code refuses a mod's prompt after the person has pressed Esc. */
const AFTER_ESC = /stopped and nobody has sent input/;

function explained(refusal: string): string {
  if (!AFTER_ESC.test(refusal)) return refusal;
  return 'After a stop in its terminal, Claude Code takes the next message only there.';
}

/** Answers a poll. The empty text means that there is nothing to do. */
export type Poll = (text: string) => void;

/** The line to one session's mod, which polls for commands and acknowledges each. */
export class ModLink {
  private poll?: Poll;
  private timer?: NodeJS.Timeout;
  /** Commands that no poll has taken yet, by id. */
  private readonly unsent = new Map<string, ModCommand>();
  private readonly awaited = new Map<string, (refusal?: string) => void>();

  constructor(private readonly onPresence: (isPresent: boolean) => void) {}

  /** `signal` aborts if the mod hangs up. */
  onPoll(poll: Poll, signal: AbortSignal): void {
    this.answer('');
    this.poll = poll;
    this.after(POLL_MS, () => this.answer(''));
    signal.addEventListener('abort', () => this.poll === poll && this.answer(''));
    this.onPresence(true);
    this.flush();
  }

  onDone(id: string, refusal?: string): void {
    this.awaited.get(id)?.(refusal);
  }

  /** Rejects with a `Refusal` if the command is known to have had no effect. */
  send(command: ModCommand): Promise<void> {
    const id = crypto.randomUUID();
    return new Promise<void>((resolve, reject) => {
      this.awaited.set(id, (refusal) =>
        refusal ? reject(new Refusal(explained(refusal))) : resolve(),
      );
      setTimeout(() => {
        if (this.unsent.delete(id)) reject(new Refusal('Claude Code is not listening.'));
        else reject(new Error('Claude Code did not confirm it.'));
      }, ACKNOWLEDGE_MS).unref();
      this.unsent.set(id, command);
      this.flush();
    }).finally(() => this.awaited.delete(id));
  }

  close(): void {
    this.answer('');
    clearTimeout(this.timer);
  }

  private flush(): void {
    const [id, command] = this.unsent.entries().next().value ?? [];
    if (!id || !this.poll) return;
    this.unsent.delete(id);
    this.answer(JSON.stringify({ id, command }));
  }

  private answer(text: string): void {
    this.poll?.(text);
    this.poll = undefined;
    this.after(GONE_AFTER_MS, () => this.onPresence(false));
  }

  private after(ms: number, run: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(run, ms).unref();
  }
}
