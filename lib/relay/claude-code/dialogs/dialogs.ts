import { ALLOW, DENY } from '@/lib/cards/choices';
import { prose, REASON } from '@/lib/cards/details';
import type { AgentRequest } from '@/lib/model/request';
import { type Resolution, resolutionOf } from '@/lib/model/resolution';
import type { HookCall } from '../../agent';
import { ANSWER_IN_TERMINAL, type Card, terminalCard } from '../../core/card';
import type { Hub } from '../../core/hub';
import { Refusal } from '../../core/refusal';
import type { Asking, Content } from '../../core/request-store';
import {
  type Ask,
  counts,
  type Dialog,
  type DialogEvent,
  FLICKER_MS,
  HOLD_MS,
  holdsHook,
  nextDialog,
  OVERDUE_MS,
} from './dialog';
import { nextScreen, type Screen, type ScreenEvent } from './screen';

const BRISK_TICK_MS = 20;
const SLOW_TICK_MS = 500;
const TIME_LIMIT = `This can be answered here for up to ${HOLD_MS / 1000} seconds. Then it moves to the terminal.`;

/** What `Dialogs` needs of a session. */
export interface DialogsHost {
  sessionId(): string;
  /** Reads the status file and the transcripts now, without waiting for their watches. */
  refresh(): void;
  lastKeyAt(): number | undefined;
  /** Names the dialog on the screen, for one that no hook told of. */
  screenKey(): string;
}

/** A request that a hook told of. */
export interface HookedRequest extends Pick<Asking<object>, 'sessionId' | 'key' | 'source'> {
  ask: Ask;
  hook: HookCall;
  /** From the disk as it is now. */
  draw(): Card<object>;
  readsDisk: boolean;
  callId(): string | undefined;
  /** The MCP server, for a form. */
  formServer?: unknown;
}

/** Runs the state machines of one terminal's requests, and keeps the hub and the hooks in step. */
export class Dialogs {
  screen: Screen = { shows: 'unknown', since: Number.NEGATIVE_INFINITY };
  /** Oldest first. */
  private readonly open = new Map<HookedRequest, Dialog>();
  /** The inbox's request for each dialog that counts. It outlasts the dialog, whose outcome can come late. */
  private readonly requests = new WeakMap<HookedRequest, Pick<AgentRequest, 'id' | 'kind'>>();
  /** The request that stands for a dialog of which no hook told. */
  private standInId?: string;
  private notice?: string;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly hub: Hub,
    private readonly host: DialogsHost,
  ) {}

  /** Whether the inbox holds all that the terminal asks. */
  get isCounted(): boolean {
    return this.screen.shows !== 'request' || Boolean(this.standInId) || this.someDialog(counts);
  }

  private get mayBeAsking(): boolean {
    return this.screen.shows === 'request' || this.screen.shows === 'unknown';
  }

  add(asked: HookedRequest): void {
    this.open.set(asked, { phase: 'unconfirmed' });
    asked.hook.signal.addEventListener('abort', () => this.apply(asked, 'release'));
    this.schedule();
  }

  onScreen(event: ScreenEvent): void {
    this.screen = nextScreen(this.screen, event, performance.now());
    this.schedule();
  }

  /** Claude Code says that it waits for the person, and why. */
  onNotification(message: string | undefined): void {
    this.onScreen({ type: 'notification', lastKeyAt: this.host.lastKeyAt() });
    this.notice = message;
    if (this.standInId) this.hub.requests.replace(this.standInId, { card: this.standInCard() });
  }

  /** Its tool call has started or ended. `wasAllowed` overrules an answer that lost to the terminal. */
  onCallOutcome(asked: HookedRequest, wasAllowed?: boolean): void {
    const request = this.requests.get(asked);
    const choice = wasAllowed ? ALLOW : DENY;
    if (request && wasAllowed !== undefined)
      this.hub.requests.confirm(request.id, resolutionOf(request.kind, choice));
    this.apply(asked, 'end');
  }

  onFormResult(server: unknown, resolution?: Resolution): void {
    for (const [asked, dialog] of this.open) {
      if (asked.formServer !== server || holdsHook(dialog)) continue;
      const request = this.requests.get(asked);
      if (request) this.hub.requests.settle(request.id, resolution);
      this.apply(asked, 'end');
      return;
    }
  }

  /** A form that counts stays, because a form does not say which agent it belongs to. */
  onTurnEnd(sessionId: string): void {
    for (const [asked, dialog] of this.open) {
      const stays = asked.formServer !== undefined && dialog.phase !== 'unseen';
      if (asked.sessionId === sessionId && !stays) this.apply(asked, 'end');
    }
  }

  close(): void {
    for (const asked of this.open.keys()) this.apply(asked, 'end');
    this.screen = { shows: 'unknown', since: Number.NEGATIVE_INFINITY };
    this.standInId = undefined;
    clearTimeout(this.timer);
  }

  private review(): void {
    this.host.refresh();
    if (this.standInId) this.onScreen({ type: 'key', lastKeyAt: this.host.lastKeyAt() });
    for (const asked of this.open.keys()) {
      this.apply(asked, 'tick');
      const [dialog, request] = [this.open.get(asked), this.requests.get(asked)];
      if (dialog && holdsHook(dialog)) asked.hook.keepAlive();
      if (dialog && request && asked.readsDisk && this.hub.isWatched)
        this.hub.requests.redraw(request.id);
    }
    this.reviewStandIn();
    this.schedule();
  }

  /** A dialog that just waits needs no tick: its hook watches the status file itself. */
  private schedule(): void {
    clearTimeout(this.timer);
    const isInFlux =
      performance.now() - this.screen.since <= FLICKER_MS + BRISK_TICK_MS ||
      this.someDialog(({ phase }) => phase === 'unconfirmed' || phase === 'hung-up');
    const isWatching = [...this.open].some(
      ([{ ask, readsDisk }, dialog]) =>
        dialog.phase !== 'shown' || ask.shown !== 'beside-hook' || readsDisk,
    );
    const needsTick =
      Boolean(this.standInId) ||
      !this.isCounted ||
      (this.open.size > 0 && (isInFlux || isWatching || !this.mayBeAsking));
    if (!needsTick) return;
    this.timer = setTimeout(() => this.review(), isInFlux ? BRISK_TICK_MS : SLOW_TICK_MS).unref();
  }

  private apply(asked: HookedRequest, event: DialogEvent, output?: object): void {
    const before = this.open.get(asked);
    if (!before) return;
    const after = nextDialog(before, event, asked.ask, {
      now: performance.now(),
      screen: this.screen,
      hasRival: this.hasRival(asked),
      isWatched: this.hub.isWatched,
      lastKeyAt: asked.ask.shown === 'beside-hook' ? undefined : this.host.lastKeyAt(),
    });
    if (after === before) return;
    this.open.set(asked, after);
    if (holdsHook(before) && !holdsHook(after)) asked.hook.reply(output);
    if (counts(after) && !this.requests.has(asked)) this.count(asked, after);
    const id = this.requests.get(asked)?.id;
    if (after.phase === 'settled') {
      this.open.delete(asked);
      if (id) this.hub.requests.settle(id);
      this.onScreen({ type: 'request-ended' });
    } else if (id && (after.phase === 'handed-over' || after.phase === 'terminal-only')) {
      this.hub.requests.leaveToTerminal(id);
    }
    if (event === 'release') this.schedule();
  }

  /** Puts a request in the inbox. One whose hook was slow takes the place of its stand-in. */
  private count(asked: HookedRequest, dialog: Dialog): void {
    const { sessionId, key, source } = asked;
    const draw = (): Card<object> => {
      const card = asked.draw();
      if (dialog.phase === 'held') card.details.push(...prose('Time limit', TIME_LIMIT));
      return holdsHook(dialog) ? card : { ...card, options: [], unanswerable: ANSWER_IN_TERMINAL };
    };
    const content: Content<object> = {
      card: draw(),
      redraw: draw,
      deliver: async (output) => this.deliver(asked, output),
    };
    const { kind, unanswerable } = content.card;
    let id = dialog.phase === 'held' ? undefined : this.standInId;
    if (id) {
      this.standInId = undefined;
      this.hub.requests.replace(id, content);
    } else {
      ({ id } = this.hub.requests.open({
        ...content,
        sessionId,
        key,
        source,
        callId: asked.callId(),
      }));
    }
    this.requests.set(asked, { id, kind });
    // A request that cannot be read must not keep its dialog from the terminal.
    if (unanswerable) queueMicrotask(() => this.apply(asked, 'release'));
  }

  private deliver(asked: HookedRequest, output: object): boolean {
    this.host.refresh();
    const dialog = this.open.get(asked);
    if (!dialog) return false;
    if (!holdsHook(dialog) && (this.mayBeAsking || dialog.phase === 'handed-over'))
      throw new Refusal(ANSWER_IN_TERMINAL);
    const isOpen = dialog.phase === 'held' || (dialog.phase === 'shown' && this.mayBeAsking);
    this.apply(asked, 'end', isOpen ? output : undefined);
    return isOpen;
  }

  private reviewStandIn(): void {
    const { shows, since } = this.screen;
    const age = performance.now() - since;
    if (shows !== 'request' && age >= FLICKER_MS) {
      if (this.standInId) this.hub.requests.settle(this.standInId);
      this.standInId = this.notice = undefined;
    }
    const isExplained = this.someDialog(({ phase }) => phase !== 'held');
    if (shows !== 'request' || age < OVERDUE_MS || isExplained) return;
    const sessionId = this.host.sessionId();
    const asking = { sessionId, key: this.host.screenKey(), card: this.standInCard() };
    this.standInId ??= this.hub.requests.open(asking).id;
  }

  private standInCard(): Card<never> {
    return terminalCard('Claude Code is asking in its terminal', prose(REASON, this.notice));
  }

  /** The terminal shows the main agent's request, or an older one, before a sub-agent's. */
  private hasRival(asked: HookedRequest): boolean {
    const all = [...this.open];
    const index = all.findIndex(([other]) => other === asked);
    return (
      Boolean(this.standInId) ||
      all.some(([other, dialog], at) => {
        const isOnScreen = counts(dialog) && dialog.phase !== 'held';
        return at !== index && (other.ask.shown === 'beside-hook' || (at < index && isOnScreen));
      })
    );
  }

  private someDialog(test: (dialog: Dialog) => boolean): boolean {
    return [...this.open.values()].some(test);
  }
}
