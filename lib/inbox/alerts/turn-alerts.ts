import { type EndedTurn, sessionKey } from '@/lib/model/inbox';
import type { AlertSettings, Settings, Sound } from '@/lib/model/settings';
import { count, oneLine } from '@/lib/model/text';
import { type OutcomeKind, outcomeOf, stillRunningLine } from '@/lib/model/turn-outcome';
import type { Inbox } from '../inbox';
import type { Alert } from './alert-text';
import { commandAlertId } from './command-alert';
import {
  BURST,
  isMuted,
  type Notifier,
  notificationId,
  wasAtTerminal,
  withSound,
} from './notifier';
import { note, sessionNote } from './status-alerts';

const SUMMARY_ID = 'ended';

/** A pause has no sound, so that the sound of a finish always means that the work is over. */
const KINDS: Record<OutcomeKind, { headline: string; sound?: Sound }> = {
  finished: { headline: 'Session finished', sound: 'finish' },
  asks: { headline: 'Session asks', sound: 'request' },
  paused: { headline: 'Session paused' },
  failed: { headline: 'Session failed', sound: 'failure' },
  interrupted: { headline: 'Session interrupted', sound: 'failure' },
};

/** When each notification was shown, by its id. */
export type SavedTurnAlerts = [id: string, shownAt: number][];

/** Announces the turns that end, and withdraws each alert once its turn has been dealt with. */
export class TurnAlerts {
  readonly #shown: Map<string, number>;
  #summarized = 0;

  constructor(
    private readonly inbox: Inbox,
    private readonly notifier: Notifier,
    saved?: SavedTurnAlerts,
  ) {
    this.#shown = new Map(saved);
  }

  review(settings: Settings, ended: EndedTurn[], inboxInView: boolean): void {
    const due = inboxInView ? [] : ended.filter((turn) => this.#deservesAlert(turn, settings));
    if (due.length + this.#shown.size === 0) return;
    const turns = this.inbox.turns();
    const standing = new Set(turns.flatMap((turn) => [idOf(turn), SUMMARY_ID]));
    for (const id of this.#shown.keys()) if (!standing.has(id)) this.#withdraw(id);

    const { alerts } = settings;
    const summary = summaryOf(turns, alerts);
    const recent = [...this.#shown].flatMap(([id, at]) =>
      Date.now() - at < BURST.windowMs ? id : [],
    );
    const joinsSummary = recent.includes(SUMMARY_ID);
    if (!joinsSummary && recent.length + due.length > BURST.size) {
      for (const id of recent) this.#withdraw(id);
      const hasFailure = due.some(({ ending }) => ending !== 'finished');
      this.#show(SUMMARY_ID, withSound(summary, hasFailure ? 'failure' : 'finish', alerts));
    } else if (!joinsSummary) for (const turn of due) this.#show(idOf(turn), alertOf(turn, alerts));
    if (this.#shown.has(SUMMARY_ID) && turns.length !== this.#summarized)
      this.notifier.update(SUMMARY_ID, summary);
    this.#summarized = turns.length;
  }

  /** The key of the turn that a notification leads to. For the summary, the oldest. */
  target(id: string): string | undefined {
    return this.inbox
      .turns()
      .find((turn) => [SUMMARY_ID, idOf(turn), commandAlertId(turn)].includes(id))?.key;
  }

  save(): SavedTurnAlerts {
    return [...this.#shown];
  }

  #deservesAlert(turn: EndedTurn, settings: Settings): boolean {
    const { onFinish, onFailure } = settings.alerts;
    return (
      (turn.ending === 'finished' ? onFinish : onFailure) &&
      !wasAtTerminal(turn.source, turn.endedAt) &&
      !isMuted(settings, this.inbox, turn)
    );
  }

  #show(id: string, alert: Alert): void {
    this.#shown.set(id, Date.now());
    this.notifier.show(id, alert);
  }

  #withdraw(id: string): void {
    this.#shown.delete(id);
    this.notifier.clear(id);
  }
}

/** One for each session, so that a finish replaces the alert of the pause before it. */
function idOf(turn: EndedTurn): string {
  return notificationId(`ended:${sessionKey(turn)}`);
}

function alertOf(turn: EndedTurn, alerts: AlertSettings): Alert {
  const { kind, line } = outcomeOf(turn);
  const { headline, sound } = KINDS[kind];
  // What still runs comes first, since systems cut the end.
  const detail = [stillRunningLine(turn), line].filter(Boolean).join('. ');
  const alert = sessionNote(headline, turn.source.ancestry.join(' '), detail, alerts.hideDetails);
  return withSound(alert, sound, alerts);
}

function summaryOf(turns: EndedTurn[], { hideDetails }: AlertSettings): Alert {
  const names = turns.map(({ source }) => oneLine(source.ancestry.join(' '), 40)).join(', ');
  const message = hideDetails ? 'Open Session Companion to see which.' : oneLine(names, 160);
  return note(`Your turn in ${count(turns.length, 'session')}`, message);
}
