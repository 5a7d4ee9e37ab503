import type { Change, EngineDeps } from '@/lib/engine/deps';
import type { ResolvedConnection } from '@/lib/engine/resolved-connection';
import { StreamPool } from '@/lib/engine/transport/stream-pool';
import type { DraftOutcome, SettledRequest } from '@/lib/model/inbox';
import type { Answer, SendResult } from '@/lib/model/request';
import type { CommandCall, SessionRef } from '@/lib/model/session';
import type { Settings } from '@/lib/model/settings';
import { scheduleEarliest } from '@/lib/stream/schedule-earliest';
import { reportCommand } from './alerts/command-alert';
import type { Notifier } from './alerts/notifier';
import { RequestAlerts, type SavedAlerts } from './alerts/request-alerts';
import { StatusAlerts } from './alerts/status-alerts';
import { type SavedTurnAlerts, TurnAlerts } from './alerts/turn-alerts';
import { type Badge, badgeFor } from './badge';
import { Inbox } from './inbox';
import type { SavedInbox } from './saved-inbox';

const STAY_AWAKE_MS = 15 * 60_000;
/** The browser stops a worker after 30 s without a call to an extension API. */
const HEARTBEAT_MS = 20_000;
/** Delay before notifications and pages update. The badge updates at once. */
const REVIEW_AFTER_MS = { requests: 15, sessions: 250 };
/** With more requests than this waiting, or just ended, saving at each change would hold up the next. */
const MANY_REQUESTS = { waiting: 100, ended: 10 };
const CHECKPOINT_AFTER_MS = { few: 1_000, many: 10_000 };
const MAX_DISMISSED = 1_000;

/** What the next worker starts from. */
export interface Saved extends Partial<SavedInbox> {
  alerts?: { requests: SavedAlerts; turns: SavedTurnAlerts; status: string[]; activeAt: number };
  /** Request keys. Like `seen`, these outlive the browser. */
  dismissed?: string[];
}

export interface Platform extends Pick<EngineDeps, 'fetch' | 'postFromTab' | 'log' | 'saveSecret'> {
  notifier: Notifier;
  showBadge(badge: Badge): void;
  /** Brings open pages up to date. */
  publish(): void;
  keepAwake(): void;
  save(part: Saved): void;
  onSettled(settled: SettledRequest[]): void;
  onDrafts(outcomes: DraftOutcome[]): void;
}

/** What the open pages add up to. */
export interface Audience {
  present: boolean;
  seesRequests: boolean;
  /** An inbox is visible, with or without the focus, and someone is at the computer. */
  isLooking?: boolean;
  inspecting: SessionRef[];
}

/** One life of the worker: keeps badge, alerts, pages and saved state in step with the inbox. */
export class Companion {
  readonly inbox: Inbox;
  readonly alerts: RequestAlerts;
  readonly turnAlerts: TurnAlerts;
  settingsProblem?: string;
  readonly #statusAlerts: StatusAlerts;
  readonly #reviewWithin = scheduleEarliest(() => this.#review());
  readonly #checkpointWithin = scheduleEarliest(() => void this.#checkpoint());
  #audience: Audience = { present: false, seesRequests: false, inspecting: [] };
  #settings?: Settings;
  #activeAt: number;
  #heartbeatAt = 0;
  #requestsChanged = false;

  constructor(
    private readonly platform: Platform,
    saved: Saved,
  ) {
    const dismissed = new Set(saved.dismissed);
    this.#activeAt = saved.alerts?.activeAt ?? Date.now();
    this.inbox = new Inbox(
      {
        ...platform,
        pool: new StreamPool(),
        dismissed: {
          has: (key) => dismissed.has(key),
          add: (key) => platform.save({ dismissed: [...dismissed.add(key)].slice(-MAX_DISMISSED) }),
        },
        isDormant: () => this.#isDormant(),
        isLooking: () => this.#audience.isLooking ?? false,
        onChange: (change) => this.#onChange(change),
        saveRequests: () => platform.save({ requests: this.inbox.saveRequests() }),
        saveTurns: () => this.#saveTurns(),
      },
      saved,
    );
    this.alerts = new RequestAlerts(this.inbox, platform.notifier, saved.alerts?.requests);
    this.turnAlerts = new TurnAlerts(this.inbox, platform.notifier, saved.alerts?.turns);
    this.#statusAlerts = new StatusAlerts(this.inbox, platform.notifier, saved.alerts?.status);
  }

  configure(settings: Settings, connections: ResolvedConnection[]): void {
    this.#settings = settings;
    this.settingsProblem = undefined;
    this.platform.log.configure(settings.log);
    this.inbox.configure(connections);
  }

  /** Whatever runs carries on as it was: unreadable settings must not drop a waiting request. */
  distrustSettings(problem: string): void {
    this.settingsProblem = problem;
    this.#onChange('requests');
  }

  setAudience(audience: Audience): void {
    // A page opened while we were dormant should not show what was true half a minute ago.
    const waking = audience.present && !this.#audience.present;
    const hasTurned = !audience.isLooking !== !this.#audience.isLooking;
    this.#audience = audience;
    if (hasTurned) this.inbox.reportPresence();
    this.inbox.watch(audience.inspecting);
    if (waking) this.inbox.refresh();
    this.#reviewWithin(REVIEW_AFTER_MS.requests);
  }

  /** The user just changed something, so they are likely to start an agent soon. */
  stayAwake(): void {
    this.#activeAt = Date.now();
    this.inbox.refresh();
    this.#reviewWithin(0);
  }

  /** Sends an answer. If it goes wrong while no inbox is in view, a notification says so. */
  async answer(key: string, answer: Answer): Promise<SendResult> {
    this.#activeAt = Date.now();
    const result = await this.inbox.answer(key, answer);
    if (!this.#audience.seesRequests) this.alerts.reportResult(key, result);
    return result;
  }

  /** Sends a turn's reply. If it goes wrong while no inbox is in view, a notification says so. */
  async reply(key: string, text: string): Promise<SendResult> {
    this.#activeAt = Date.now();
    const turn = this.inbox.turns().find((each) => each.key === key);
    const result = await this.inbox.reply(key, text);
    if (turn && !this.#audience.seesRequests)
      reportCommand(this.platform.notifier, turn, 'reply', result);
    return result;
  }

  /** Sends a message, a stop or another command, and reports a failure as `reply` does. */
  async command(session: SessionRef, call: CommandCall): Promise<SendResult> {
    this.#activeAt = Date.now();
    const result = await this.inbox.command(session, call);
    const noun = call.text === undefined ? 'command' : 'message';
    if (!this.#audience.isLooking) reportCommand(this.platform.notifier, session, noun, result);
    return result;
  }

  /** Sends the answer behind a notification's button. Resolves to false if the button has none. */
  async pressButton(id: string, button: number): Promise<boolean> {
    const answer = this.alerts.answerBehind(id, button);
    if (!answer) return false;
    const key = this.alerts.target(id) ?? id;
    this.#activeAt = Date.now();
    this.alerts.reportResult(key, await this.inbox.answer(key, answer));
    return true;
  }

  #isDormant(): boolean {
    if (this.#audience.present || Date.now() - this.#activeAt < STAY_AWAKE_MS) return false;
    return !this.inbox.isBusy();
  }

  #onChange(change: Change): void {
    if (change === 'requests') {
      this.#requestsChanged = true;
      this.#showBadge();
    }
    this.#reviewWithin(REVIEW_AFTER_MS[change]);
  }

  #showBadge(): void {
    const { inbox, settingsProblem } = this;
    const [waiting, endedTurns] = [inbox.count(), inbox.turns().length];
    this.platform.showBadge(
      badgeFor({ waiting, endedTurns, connections: inbox.connections(), settingsProblem }),
    );
  }

  #review(): void {
    const now = Date.now();
    const { settled, ended, drafts, lost, nextAt } = this.inbox.review();
    // To the minute, so that merely being busy does not rewrite the saved state.
    if (this.inbox.isBusy() && now - this.#activeAt > 60_000) this.#activeAt = now;
    if (ended.length > 0) this.#activeAt = now;
    this.#showBadge();
    this.platform.publish();
    if (!this.#settings) return;

    if (settled.length > 0) this.platform.onSettled(settled);
    if (drafts.length > 0) this.platform.onDrafts(drafts);
    for (const { session, result } of this.#audience.isLooking ? [] : lost)
      reportCommand(this.platform.notifier, session, 'message', result);
    this.#saveTurns();
    this.#statusAlerts.review(this.#settings);
    this.turnAlerts.review(this.#settings, ended, this.#audience.seesRequests);
    const nextAlertAt = this.alerts.review(this.#settings, this.#audience.seesRequests);
    this.#save(settled.length > 0, ended.length > 0);
    const dueAt = Math.min(nextAt, nextAlertAt, this.#keepAwake(this.#settings, now));
    if (dueAt < Infinity) this.#reviewWithin(dueAt - now);
  }

  /** Returns when the next heartbeat is due. A dormant worker has none, and is left to be stopped. */
  #keepAwake({ connections }: Settings, now: number): number {
    const watching = this.#audience.present || connections.some(({ paused }) => !paused);
    if (!watching || this.#isDormant()) return Infinity;
    if (now - this.#heartbeatAt >= HEARTBEAT_MS) {
      this.#heartbeatAt = now;
      this.platform.keepAwake();
    }
    return this.#heartbeatAt + HEARTBEAT_MS;
  }

  #save(hasSettled: boolean, hasEnded: boolean): void {
    const [requests, status] = [this.alerts.save(), this.#statusAlerts.save()];
    const turns = this.turnAlerts.save();
    this.platform.save({ alerts: { requests, turns, status, activeAt: this.#activeAt } });
    const { waiting, ended } = MANY_REQUESTS;
    const isMany = this.inbox.count() > waiting || this.inbox.countUnrecorded() > ended;
    const load = isMany ? 'many' : 'few';
    // What History has recorded is saved at once, or the next worker would record it again.
    this.#requestsChanged ||= hasSettled;
    if (load === 'few' || hasSettled) this.#saveRequests();
    this.#checkpointWithin(hasEnded ? 0 : CHECKPOINT_AFTER_MS[load]);
  }

  #saveTurns(): void {
    const turns = this.inbox.takeUnsavedTurns();
    if (turns) this.platform.save({ turns });
  }

  #saveRequests(): void {
    if (!this.#requestsChanged) return;
    this.#requestsChanged = false;
    this.platform.save({ requests: this.inbox.saveRequests(), seen: this.inbox.saveSeen() });
  }

  async #checkpoint(): Promise<void> {
    this.#saveRequests();
    const sessions = this.inbox.saveSessions();
    // A cursor saved ahead of the log would leave a gap in the log if the worker were killed.
    await this.platform.log.stored();
    this.platform.save({ sessions });
  }
}
