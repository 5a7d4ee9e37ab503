import type { Decision } from '@/lib/model/inbox';
import type { SessionRef } from '@/lib/model/session';
import type { Settings } from '@/lib/model/settings';
import { scheduleEarliest } from '@/lib/stream/schedule-earliest';
import type { Notifier } from './alerts/notifier';
import { RequestAlerts, type SavedAlerts } from './alerts/request-alerts';
import { note, StatusAlerts } from './alerts/status-alerts';
import { type Badge, badgeFor } from './badge';
import { Inbox, type SavedInbox } from './inbox';
import type { ResolvedConnection } from './resolve-connection';
import type { Surroundings } from './surroundings';

const STAY_AWAKE_MS = 15 * 60_000;
/** The browser stops a worker after 30 s without a call to an extension API. */
const HEARTBEAT_MS = 20_000;
/** The badge never waits. The rest gives way to it, and a busy stream redraws four times a second. */
const REVIEW_AFTER_MS = { requests: 15, sessions: 250 };
const SAVE_MEMORIES_MS = 1_000;

/** What the next worker starts from. */
export interface Saved {
  state?: {
    watches: SavedInbox['watches'];
    requestAlerts: SavedAlerts;
    statusAlerts: string[];
    activeAt: number;
  };
  memories?: SavedInbox['memories'];
}

export interface Platform extends Pick<Surroundings, 'backends' | 'fetch' | 'postFromTab' | 'log'> {
  notifier: Notifier;
  showBadge(badge: Badge): void;
  /** Brings open pages up to date. */
  publish(): void;
  keepAwake(): void;
  save(part: Saved): void;
  onSettled(decisions: Decision[]): void;
}

/** What the open pages add up to. */
export interface Audience {
  present: boolean;
  seesRequests: boolean;
  inspecting: SessionRef[];
}

/** One life of the worker: keeps badge, alerts, pages and saved state in step with the inbox. */
export class Companion {
  readonly inbox: Inbox;
  readonly alerts: RequestAlerts;
  settingsProblem?: string;
  readonly #statusAlerts: StatusAlerts;
  readonly #reviewWithin = scheduleEarliest(() => this.#review());
  readonly #saveMemoriesWithin = scheduleEarliest(() => void this.#saveMemories());
  #audience: Audience = { present: false, seesRequests: false, inspecting: [] };
  #settings?: Settings;
  #activeAt: number;
  #heartbeatAt = 0;

  constructor(
    private readonly platform: Platform,
    { state, memories = {} }: Saved,
  ) {
    this.#activeAt = state?.activeAt ?? Date.now();
    this.inbox = new Inbox(
      {
        ...platform,
        isDormant: () => this.#isDormant(),
        onChange: (what) => {
          if (what === 'requests') this.#showBadge();
          this.#reviewWithin(REVIEW_AFTER_MS[what]);
        },
      },
      { watches: state?.watches ?? {}, memories },
    );
    this.alerts = new RequestAlerts(this.inbox, platform.notifier, state?.requestAlerts);
    this.#statusAlerts = new StatusAlerts(this.inbox, platform.notifier, state?.statusAlerts);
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
    this.#showBadge();
    this.#reviewWithin(0);
  }

  setAudience(audience: Audience): void {
    // A page opened while we were dormant should not show what was true half a minute ago.
    const waking = audience.present && !this.#audience.present;
    this.#audience = audience;
    this.inbox.inspect(audience.inspecting);
    if (waking) this.inbox.refresh();
    this.#reviewWithin(REVIEW_AFTER_MS.requests);
  }

  /** The user just changed something, so they are likely to start an agent soon. */
  stayAwake(): void {
    this.#activeAt = Date.now();
    this.inbox.refresh();
    this.#reviewWithin(0);
  }

  /** Sends the answer behind a notification's button. Resolves to false if the button has none. */
  async pressButton(id: string, button: number): Promise<boolean> {
    const answer = this.alerts.answerBehind(id, button);
    if (!answer) return false;
    const outcome = await this.inbox.answer(id, answer);
    if (outcome.status === 'failed') this.alerts.reportFailure(id, outcome.message);
    if (outcome.status === 'gone')
      this.platform.notifier.show('too-late', note('Your answer was not used', outcome.message));
    return true;
  }

  #isDormant(): boolean {
    if (this.#audience.present || Date.now() - this.#activeAt < STAY_AWAKE_MS) return false;
    return !this.inbox.isBusy();
  }

  #showBadge(): void {
    this.platform.showBadge(
      badgeFor(this.inbox.count(), this.inbox.connections(), this.settingsProblem),
    );
  }

  #review(): void {
    const now = Date.now();
    const ended = this.inbox.review();
    // To the minute, so that merely being busy does not rewrite the saved state.
    if (this.inbox.isBusy() && now - this.#activeAt > 60_000) this.#activeAt = now;
    if (ended.length > 0) this.#activeAt = now;
    this.#showBadge();
    this.platform.publish();
    if (!this.#settings) return;

    this.#statusAlerts.review(this.#settings, ended);
    const nextAlertAt = this.alerts.review(this.#settings, this.#audience.seesRequests);
    this.platform.save({
      state: {
        watches: this.inbox.saveWatches(),
        requestAlerts: this.alerts.save(),
        statusAlerts: this.#statusAlerts.save(),
        activeAt: this.#activeAt,
      },
    });
    this.#saveMemoriesWithin(SAVE_MEMORIES_MS);

    const watching =
      this.#audience.present || this.#settings.connections.some(({ paused }) => !paused);
    if (!watching || this.#isDormant()) return;
    if (now - this.#heartbeatAt >= HEARTBEAT_MS) {
      this.#heartbeatAt = now;
      this.platform.keepAwake();
    }
    this.#reviewWithin(Math.min(nextAlertAt, this.#heartbeatAt + HEARTBEAT_MS) - now);
  }

  /** A cursor saved ahead of the log would leave a hole in the log if the worker were killed. */
  async #saveMemories(): Promise<void> {
    const memories = structuredClone(this.inbox.saveMemories());
    await this.platform.log.stored();
    this.platform.save({ memories });
  }
}
