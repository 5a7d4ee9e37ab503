import { type DraftOutcome, type EndedTurn, sessionKey, turnKey } from '@/lib/model/inbox';
import type { SendResult } from '@/lib/model/request';
import type { Order, SavedTurns, Turn } from '@/lib/model/saved-turns';
import { type CommandChannel, CommandSender } from '../commands/command-sender';
import type { ServerState } from '../server-state';
import type { TrackedSession } from '../sessions/tracked-session';
import { type TurnDetails, WaitingTurns } from './waiting-turns';

export interface TurnsDeps {
  state: ServerState;
  channel: CommandChannel;
  describe(session: TrackedSession): TurnDetails | undefined;
  onChange(): void;
  saveNow(): void;
}

export interface TurnsReview {
  /** The turns to announce. One that pauses and later finishes comes twice. */
  ended: EndedTurn[];
  drafts: DraftOutcome[];
  /** When to review again if nothing changes, in epoch milliseconds. */
  nextAt: number;
}

/** One connection's waiting turns, and the replies and other commands that the person gives. */
export class Turns {
  readonly waiting: WaitingTurns;
  readonly commands: CommandSender;
  /** What `save` returns has changed. Whoever saves it resets this. */
  isUnsaved = true;
  #since?: number;
  #delivered: DraftOutcome[] = [];
  /** The sessions that were at work at the last review. */
  #working = new Set<TrackedSession>();

  constructor(
    private readonly deps: TurnsDeps,
    saved?: SavedTurns,
  ) {
    const { connectionId, sessions } = deps.state;
    const onChange = (): void => {
      this.isUnsaved = true;
      deps.onChange();
    };
    const keyOf = (sessionId: string, at: number): string =>
      turnKey({ connectionId, sessionId }, String(at));
    this.waiting = new WaitingTurns({ sessions, keyOf, describe: deps.describe, onChange }, saved);
    this.commands = new CommandSender(
      deps.channel,
      { onChange, beforeSending: deps.saveNow, onArrived: (order) => this.#onArrived(order) },
      saved?.orders,
    );
  }

  view({ lastTurn, isRead, isUnattended, ...turn }: Turn): EndedTurn {
    const order = this.commands.replyTo(turn.key);
    return {
      ...turn,
      connectionId: this.deps.state.connectionId,
      sending: order?.phase === 'sending',
      failure: order && order.phase !== 'sending' ? order.message : undefined,
      unconfirmed: order?.phase === 'unconfirmed' || undefined,
    };
  }

  async reply({ key, sessionId, reply }: Turn, text: string): Promise<SendResult> {
    if (!reply) return { status: 'failed', message: 'This session takes no reply now.' };
    if (!text.trim()) return { status: 'failed', message: 'There is nothing to send.' };
    return this.commands.send(sessionId, { commandId: reply.id, text, attemptId: key }, key);
  }

  /** Concludes the turns that have rested long enough. */
  conclude(now: number): Turn[] {
    const { recent } = this.deps.state.sessions;
    const working = [...recent].filter(({ turn }) => turn.phase === 'working');
    for (const session of working)
      if (!this.#working.has(session)) this.commands.expire(session.id, 'controls');
    this.#working = new Set(working);
    const ended = this.waiting.conclude(now);
    for (const { sessionId } of ended) this.commands.expire(sessionId, 'all');
    return ended;
  }

  /** Takes in the sessions that changed. `isChecked`: the running driver has read the server. */
  refresh(changed: TrackedSession[], isChecked: boolean, now: number): void {
    const { marks } = this.deps.state.sessions;
    for (const { id, turn, info } of changed)
      if (marks.note(id, turn, info?.updatedAt)) this.isUnsaved = true;
    marks.prune();
    this.isUnsaved ||= marks.since !== this.#since;
    this.#since = marks.since;
    if (isChecked) this.waiting.refresh(new Map(changed.map((each) => [each.id, each])), now);
  }

  /** Removes and returns what is now known of drafts, deliveries first. */
  takeDrafts(): DraftOutcome[] {
    const isReplying = (key: string): boolean => this.commands.replyTo(key)?.phase === 'sending';
    return [...this.#delivered.splice(0), ...this.waiting.takeClosed(isReplying)];
  }

  save(): Omit<SavedTurns, 'url'> {
    const { marks } = this.deps.state.sessions;
    return { ...marks.save(), ...this.waiting.save(), orders: this.commands.save() };
  }

  #onArrived({ sessionId, turnKey, call }: Order): void {
    const key = turnKey ?? sessionKey({ connectionId: this.deps.state.connectionId, sessionId });
    if (call.text !== undefined) this.#delivered.push({ key, delivered: call.text });
    if (turnKey) this.waiting.close(this.waiting.get(turnKey));
  }
}
