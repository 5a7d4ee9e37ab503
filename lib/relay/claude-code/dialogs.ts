import type { AgentRequest } from '@/lib/model/request';
import type { Resolution } from '@/lib/model/resolution';
import type { HookCall } from '../agent';
import { ANSWER_IN_TERMINAL, prose, readCard, terminalCard } from '../core/card';
import type { Hub } from '../core/hub';
import { Refusal } from '../core/refusal';
import { cardOf } from './cards';
import { hidesDialog } from './hook-events';
import type { HookInput, HookMessage } from './hook-message';
import { isAsking, type Status } from './status-file';

/** How long a request may be kept from the terminal, for the sake of a browser. */
export const HOLD_MS = 20_000;
/** Between two dialogs, the status is `busy` for a moment. */
const SETTLE_MS = 200;
/** A dialog's hook has called by now, if it ever will. */
const HOOK_OVERDUE_MS = 2_000;

const FORM_RESULTS = new Map<unknown, Resolution>([
  ['accept', 'answered'],
  ['decline', 'declined'],
  ['cancel', 'cancelled'],
]);

export interface Terminal {
  sessionId: string;
  folder: string;
  status(): Status | undefined;
  lastKeyTime(): number | undefined;
}

interface Dialog {
  sessionId: string;
  openedAt: number;
  /** Absent once the request is left to the terminal. */
  hook?: HookCall;
  /** The MCP server, for a form. */
  formServer?: unknown;
  mayBeHidden: boolean;
  /** The status file has shown the terminal asking. */
  isShown: boolean;
  keyTime?: number;
}

/** The requests of one terminal: holds their hooks, and notices when the terminal answers first. */
export class Dialogs {
  private readonly dialogs = new Map<string, Dialog>();
  /** The request that stands for a dialog of which no hook told. */
  private unknownId?: string;
  private changedAt = 0;

  constructor(
    private readonly hub: Hub,
    private readonly terminal: Terminal,
  ) {}

  open(sessionId: string, message: HookMessage, hook: HookCall, callId?: string): AgentRequest {
    const { input, startedAt } = message;
    const mayBeHidden = hidesDialog(input);
    const card = readCard('Claude Code', input, () => cardOf(input, this.terminal.folder));
    // An agent goes no further until all calls of one reply have ended.
    card.stepId = `${sessionId}/${input.prompt_id}`;
    if (mayBeHidden) {
      const limit = `Unless the terminal shows it too, this can be answered here for ${HOLD_MS / 1000} seconds. Then it moves to the terminal.`;
      card.details.push(...prose('Time limit', limit));
    } else {
      // The terminal may have been asking for this one's sake.
      for (const other of this.dialogs.values())
        other.isShown &&= !(other.mayBeHidden && other.hook);
    }
    const dialog: Dialog = {
      sessionId,
      openedAt: startedAt,
      hook,
      formServer: input.hook_event_name === 'Elicitation' ? input.mcp_server_name : undefined,
      mayBeHidden,
      isShown: !mayBeHidden && isAsking(this.terminal.status()),
      keyTime: this.terminal.lastKeyTime(),
    };
    this.closeUnknown();
    const request: AgentRequest = this.hub.requests.open({
      ...{ sessionId, card, callId, source: { type: input.hook_event_name, raw: input } },
      deliver: async (output) => this.deliver(request.id, output),
    });
    this.dialogs.set(request.id, dialog);
    if (request.unanswerable) this.release(request.id, dialog);
    hook.signal.addEventListener('abort', () => this.reviewSoon());
    this.reviewSoon();
    return request;
  }

  /** Its tool call has ended. */
  confirm(id: string, resolution?: Resolution): void {
    if (resolution) this.hub.requests.confirm(id, resolution);
    this.close(id);
  }

  onFormResult({ mcp_server_name: server, action }: HookInput): void {
    const [id] = [...this.dialogs].find(([, one]) => one.formServer === server && !one.hook) ?? [];
    if (id) this.close(id, FORM_RESULTS.get(action));
  }

  /** A form does not say which agent it belongs to, so it stays. */
  onTurnEnd(sessionId: string): void {
    for (const [id, dialog] of this.dialogs) {
      if (dialog.sessionId === sessionId && dialog.formServer === undefined) this.close(id);
    }
  }

  closeAll(): void {
    for (const id of this.dialogs.keys()) this.close(id);
  }

  reviewSoon(): void {
    setTimeout(() => this.review(this.terminal.status()), SETTLE_MS + 10).unref();
  }

  /** `known` spares a terminal at rest the reading of its file. */
  review(known: Status | undefined): void {
    if (this.dialogs.size === 0 && !this.unknownId && !isAsking(known)) return;
    const status = this.terminal.status();
    const age = Date.now() - (status?.statusUpdatedAt ?? 0);
    for (const [id, dialog] of this.dialogs) {
      if (isAsking(status)) dialog.isShown ||= this.mayBeOnShow(dialog);
      if (dialog.hook?.signal.aborted) {
        // No and Esc end the hook. If the dialog is still there, something else did.
        if (isAsking(status)) this.release(id, dialog);
        else this.close(id, 'denied-or-stopped');
      } else if (isAnswered(dialog, status)) {
        if (age >= SETTLE_MS) this.close(id);
      } else if (dialog.mayBeHidden && dialog.hook) {
        if (dialog.isShown || this.mayHold(dialog)) dialog.hook.keepAlive();
        else this.release(id, dialog);
      }
    }
    if (status && !isAsking(status)) this.closeUnknown();
    const isOverdue = Math.min(age, Date.now() - this.changedAt) >= HOOK_OVERDUE_MS;
    if (isAsking(status) && isOverdue && this.dialogs.size === 0) {
      const card = terminalCard('Claude Code is asking in its terminal');
      this.unknownId ??= this.hub.requests.open({ sessionId: this.terminal.sessionId, card }).id;
    }
  }

  /** A sub-agent in the foreground does show its dialog, and nothing tells the two kinds apart. */
  private mayBeOnShow({ hook, mayBeHidden, formServer }: Dialog): boolean {
    return !hook || !mayBeHidden || (formServer === undefined && this.dialogs.size === 1);
  }

  private mayHold({ openedAt, keyTime }: Dialog): boolean {
    const isAtTerminal = this.terminal.lastKeyTime() !== keyTime;
    return this.hub.hasListeners && !isAtTerminal && Date.now() - openedAt < HOLD_MS;
  }

  private deliver(id: string, output: object): boolean {
    const dialog = this.dialogs.get(id);
    const status = this.terminal.status();
    const isHeld = dialog?.hook && !dialog.hook.signal.aborted;
    if (dialog && !isHeld && isAsking(status)) throw new Refusal(ANSWER_IN_TERMINAL);
    const isOpen = Boolean(isHeld && !isAnswered(dialog, status));
    this.close(id, undefined, isOpen ? output : undefined);
    return isOpen;
  }

  private release(id: string, dialog: Dialog): void {
    dialog.hook?.reply();
    dialog.hook = undefined;
    this.hub.requests.leaveToTerminal(id);
  }

  private close(id: string, resolution?: Resolution, output?: object): void {
    const dialog = this.dialogs.get(id);
    if (!dialog) return;
    dialog.hook?.reply(output);
    this.dialogs.delete(id);
    this.changedAt = Date.now();
    this.hub.requests.settle(id, resolution);
  }

  private closeUnknown(): void {
    if (this.unknownId) this.hub.requests.settle(this.unknownId);
    this.unknownId = undefined;
  }
}

/** A yes in the terminal leaves the hook waiting, so only the status file tells of it in time. */
function isAnswered({ isShown, openedAt }: Dialog, status: Status | undefined): boolean {
  if (!status || status.status === 'waiting') return false;
  return isShown && status.statusUpdatedAt > openedAt;
}
