import { type DraftOutcome, type EndedTurn, sessionKey, turnKey } from '@/lib/model/inbox';
import type { SendResult } from '@/lib/model/request';
import type { Order, SavedTurns, Turn } from '@/lib/model/saved-turns';
import type { SessionRef } from '@/lib/model/session';
import { type CommandChannel, CommandSender } from '../commands/command-sender';
import { QueuedMessages } from '../commands/queued-messages';
import type { Hearing } from '../health';
import type { ServerState } from '../server-state';
import type { TrackedSession } from '../sessions/tracked-session';
import { type TurnDetails, WaitingTurns } from './waiting-turns';

const KEPT = 'Your text is in the inbox.';
const UNREAD: SendResult = {
  status: 'failed',
  message: `The turn ended before the agent read it. ${KEPT}`,
};
const MAYBE_UNREAD: SendResult = {
  status: 'unknown',
  message: `It was queued, and the agent may not have read it. ${KEPT}`,
};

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
  /** The sessions that lost a message from their queue, and what to say of it. */
  lost: { session: SessionRef; result: SendResult }[];
  /** When to review again if nothing changes, in epoch milliseconds. */
  nextAt: number;
}

/** One connection's waiting turns, and the replies and other commands that the person gives. */
export class Turns {
  readonly waiting: WaitingTurns;
  readonly commands: CommandSender;
  /** What `save` returns has changed. Whoever saves it resets this. */
  isUnsaved = true;
  readonly #queued: QueuedMessages;
  #since?: number;
  #delivered: DraftOutcome[] = [];
  /** The sessions that were at work at the last review. */
  #working = new Set<TrackedSession>();

  constructor(
    private readonly deps: TurnsDeps,
    saved?: SavedTurns,
  ) {
    const { connectionId, sessions, clock } = deps.state;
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
    this.#queued = new QueuedMessages(
      {
        sessions,
        clock,
        onChange,
        wasSent: (sessionId, text) => this.commands.wasSent(sessionId, text),
        titleOf: (session) => deps.describe(session)?.source.ancestry.join(' › ') ?? session.id,
      },
      saved?.queued,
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

  /** Takes in the sessions that changed. There is no `hearing` until the server has been read. */
  refresh(changed: TrackedSession[], hearing: Hearing | undefined, now: number): void {
    const { marks } = this.deps.state.sessions;
    for (const { id, turn, info } of changed)
      if (marks.note(id, turn, info?.updatedAt)) this.isUnsaved = true;
    marks.prune();
    this.isUnsaved ||= marks.since !== this.#since;
    this.#since = marks.since;
    if (!hearing) return;
    this.waiting.refresh(new Map(changed.map((each) => [each.id, each])), now);
    this.#queued.refresh(changed, hearing);
  }

  /** Removes and returns what is now known of typed text, deliveries first. */
  takeOutcomes(): Pick<TurnsReview, 'drafts' | 'lost'> {
    const { connectionId } = this.deps.state;
    const isReplying = (key: string): boolean => this.commands.replyTo(key)?.phase === 'sending';
    const drafts: DraftOutcome[] = [
      ...this.#delivered.splice(0),
      ...this.waiting.takeClosed(isReplying),
    ];
    const lost: TurnsReview['lost'] = [];
    for (const { sessionId, id, text, session: title, isUnsure } of this.#queued.takeLost()) {
      const session = { connectionId, sessionId };
      drafts.push({ key: `${sessionKey(session)}#queued:${id}`, session: title, text });
      lost.push({ session, result: isUnsure ? MAYBE_UNREAD : UNREAD });
    }
    return { drafts, lost };
  }

  save(): Omit<SavedTurns, 'url'> {
    const { marks } = this.deps.state.sessions;
    const [orders, queued] = [this.commands.save(), this.#queued.save()];
    return { ...marks.save(), ...this.waiting.save(), orders, queued };
  }

  #onArrived({ sessionId, turnKey, call }: Order): void {
    const key = turnKey ?? sessionKey({ connectionId: this.deps.state.connectionId, sessionId });
    if (call.text !== undefined) this.#delivered.push({ key, delivered: call.text });
    if (turnKey) this.waiting.close(this.waiting.get(turnKey));
  }
}
