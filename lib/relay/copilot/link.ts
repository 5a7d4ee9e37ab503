import type { HookCall } from '../agent';
import { Refusal } from '../core/refusal';
import type { Call, Dialog, Report, Result } from './messages';

const RESULT_TIMEOUT_MS = 5_000;

type State =
  | { phase: 'absent' }
  /** The extension waits for a call, as the reply to `poll`. */
  | { phase: 'ready'; poll: HookCall }
  /** The extension performs a call. Its next poll has the result. */
  | { phase: 'busy'; finish(result?: Result): void };

/** The relay's end of the connection to one session's extension. */
export class Link {
  private state: State = { phase: 'absent' };
  private latest?: Report;
  private lastCall: Promise<unknown> = Promise.resolve();

  constructor(private readonly onChange: () => void) {}

  get isUp(): boolean {
    return this.state.phase !== 'absent';
  }

  get dialogs(): Dialog[] {
    return this.isUp ? (this.latest?.dialogs ?? []) : [];
  }

  onReport(report: Report, hook: HookCall): void {
    if (report.sentAt >= (this.latest?.sentAt ?? 0)) this.latest = report;
    if (report.poll) {
      const ready: State = { phase: 'ready', poll: hook };
      this.leave(report.poll.result);
      this.state = ready;
      hook.signal.addEventListener('abort', () => this.state === ready && this.close());
    } else {
      hook.reply();
    }
    this.onChange();
  }

  /** Resolves to false if Copilot had nothing left to answer or stop. */
  call(call: Call): Promise<boolean> {
    const result = this.lastCall.then(() => this.send(call));
    this.lastCall = result.catch(() => {});
    return result;
  }

  close(): void {
    this.leave();
    this.state = { phase: 'absent' };
    this.onChange();
  }

  private leave(result?: Result): void {
    if (this.state.phase === 'ready') this.state.poll.reply();
    if (this.state.phase === 'busy') this.state.finish(result);
  }

  private async send(call: Call): Promise<boolean> {
    if (this.state.phase !== 'ready')
      throw new Refusal('Copilot’s extension is not connected, so nothing was sent.');
    this.state.poll.reply(call);
    const timer = setTimeout(() => this.close(), RESULT_TIMEOUT_MS);
    const result = await new Promise<Result | undefined>((finish) => {
      this.state = { phase: 'busy', finish };
    });
    clearTimeout(timer);
    if (result && 'isTaken' in result) return result.isTaken;
    throw new Error(result?.error ?? 'Copilot did not say whether it took this.');
  }
}
