import type { WaitingRequest } from '@/lib/model/inbox';
import type { Answer, SendResult } from '@/lib/model/request';
import { sameJson } from '@/lib/model/same-json';
import type { Settings } from '@/lib/model/settings';
import type { Inbox } from '../inbox';
import { type Alert, REVIEW, requestAlert, summaryAlert } from './alert-text';
import { isMuted, type Notifier } from './notifier';

/** A request that is settled sooner than this never needed a person. */
const GRACE_MS = 300;
/** A request not yet read in full usually is within moments, and then says more. */
const PARTIAL_GRACE_MS = 5_000;
/** More than this many alerts within the window become one summary. */
const BURST_SIZE = 3;
const BURST_WINDOW_MS = 3_000;
/** A request that a server drops and then restores within this time does not alert again. */
const REMEMBER_MS = 60_000;
const SUMMARY_ID = 'summary';
const RESULT_ID = 'too-late';
const RESULT_TITLES = {
  failed: 'Your answer did not arrive',
  unknown: 'Your answer was not confirmed',
  gone: 'Your answer was not used',
};

interface Entry {
  noticedAt: number;
  /** When the person was told: by an alert, or by an open inbox. */
  toldAt?: number;
  reminded?: boolean;
  /** Its own notification, or its share in the summary. */
  shown?: Alert | 'in-summary';
  goneAt?: number;
}

export interface SavedAlerts {
  entries: [key: string, entry: Entry][];
  summary?: Alert;
}

/** Decides which requests deserve a notification. Each goes by its `alertId`. */
export class RequestAlerts {
  readonly #entries: Map<string, Entry>;
  #summary?: Alert;

  constructor(
    private readonly inbox: Inbox,
    private readonly notifier: Notifier,
    saved?: SavedAlerts,
  ) {
    this.#entries = new Map(saved?.entries);
    this.#summary = saved?.summary;
  }

  /** Brings notifications in line with the inbox. Returns when to look again, if nothing changes. */
  review(settings: Settings, inboxInView: boolean): number {
    const now = Date.now();
    const { hideDetails } = settings.alerts;
    const waiting = this.inbox.waiting();
    this.#withdrawSettled(waiting, now);

    const due: [WaitingRequest, Entry][] = [];
    let nextAt = Number.POSITIVE_INFINITY;
    let closeBehind = 0;
    for (const item of waiting) {
      const entry = this.#entries.get(idOf(item)) ?? { noticedAt: now };
      this.#entries.set(idOf(item), entry);
      if (inboxInView) entry.toldAt ??= now;
      this.#reword(item, entry, hideDetails);
      const { connectionId, request } = item;
      if (
        request.silent ||
        isMuted(settings, this.inbox, { connectionId, sessionId: request.sessionId })
      )
        continue;
      const dueAt = dueTime(item, entry, settings);
      if (dueAt <= now && !inboxInView) due.push([item, entry]);
      if (dueAt > now) nextAt = Math.min(nextAt, dueAt);
      if (dueAt > now && dueAt <= now + GRACE_MS) closeBehind++;
    }

    const recent = [...this.#entries].filter(
      ([, e]) => e.shown && now - (e.toldAt ?? 0) < BURST_WINDOW_MS,
    );
    const isBurst = due.length > 0 && due.length + closeBehind + recent.length > BURST_SIZE;
    const isNewBurst = isBurst && !recent.some(([, entry]) => entry.shown === 'in-summary');
    for (const [item, entry] of due) {
      entry.reminded = entry.toldAt !== undefined;
      entry.toldAt = now;
      if (isBurst) this.#fold(idOf(item), entry);
      else this.#show(item, entry, hideDetails);
    }
    if (isBurst) for (const [key, entry] of recent) this.#fold(key, entry);
    this.#summarise(waiting, hideDetails, isNewBurst);
    return nextAt;
  }

  /** The request that a notification leads to. For the summary, the oldest that it covers. */
  target(id: string): string | undefined {
    const waiting = this.inbox.waiting();
    if (id === SUMMARY_ID) return this.#summarised(waiting)[0]?.key;
    return waiting.find((item) => idOf(item) === id)?.key ?? id;
  }

  /** What a button stood for when the person saw it. */
  answerBehind(id: string, button: number): Answer | undefined {
    const shown = this.#entries.get(id)?.shown;
    return shown === 'in-summary' ? undefined : shown?.buttons[button]?.answer;
  }

  /** Tells the person that an answer did not do what they meant, when no card is there to say so. */
  reportResult(key: string, result: SendResult): void {
    if (result.status === 'done') return;
    const item = this.inbox.waiting().find((waiting) => waiting.key === key);
    const alert = {
      title: RESULT_TITLES[result.status],
      message: result.message,
      buttons: REVIEW,
      sticky: true,
    };
    const entry = item && this.#entries.get(idOf(item));
    if (entry) Object.assign(entry, { shown: alert, toldAt: entry.toldAt ?? Date.now() });
    this.notifier.show(item ? idOf(item) : RESULT_ID, item ? alert : { ...alert, buttons: [] });
  }

  save(): SavedAlerts {
    return { entries: [...this.#entries], summary: this.#summary };
  }

  #withdrawSettled(waiting: WaitingRequest[], now: number): void {
    const keys = new Set(waiting.map(idOf));
    for (const [key, entry] of this.#entries) {
      entry.goneAt = keys.has(key) ? undefined : (entry.goneAt ?? now);
      if (entry.goneAt === undefined) continue;
      if (typeof entry.shown === 'object') this.notifier.clear(key);
      entry.shown = undefined;
      if (now - entry.goneAt > REMEMBER_MS) this.#entries.delete(key);
    }
  }

  #show(item: WaitingRequest, entry: Entry, hideDetails: boolean): void {
    const alert = requestAlert(item, hideDetails);
    entry.shown = entry.reminded ? { ...alert, title: `Still waiting: ${alert.title}` } : alert;
    this.notifier.show(idOf(item), entry.shown);
  }

  /** Takes back answer buttons that no longer hold. Never adds any: a click may be on its way. */
  #reword(item: WaitingRequest, entry: Entry, hideDetails: boolean): void {
    if (typeof entry.shown !== 'object' || !entry.shown.buttons[0]?.answer) return;
    const alert = requestAlert(item, hideDetails);
    if (sameJson(alert.buttons, entry.shown.buttons) && alert.message === entry.shown.message)
      return;
    entry.shown = { ...alert, buttons: REVIEW };
    this.notifier.update(idOf(item), entry.shown);
  }

  #fold(key: string, entry: Entry): void {
    if (typeof entry.shown === 'object') this.notifier.clear(key);
    entry.shown = 'in-summary';
  }

  #summarised(waiting: WaitingRequest[]): WaitingRequest[] {
    return waiting.filter((item) => this.#entries.get(idOf(item))?.shown === 'in-summary');
  }

  #summarise(waiting: WaitingRequest[], hideDetails: boolean, isNewBurst: boolean): void {
    const members = this.#summarised(waiting);
    const before = this.#summary;
    this.#summary = members.length > 0 ? summaryAlert(members, hideDetails) : undefined;
    if (!this.#summary) {
      if (before) this.notifier.clear(SUMMARY_ID);
    } else if (isNewBurst) this.notifier.show(SUMMARY_ID, this.#summary);
    else if (!sameJson(before, this.#summary)) this.notifier.update(SUMMARY_ID, this.#summary);
  }
}

function idOf({ alertId, key }: WaitingRequest): string {
  return alertId ?? key;
}

function dueTime(item: WaitingRequest, entry: Entry, { connections, alerts }: Settings): number {
  if (entry.toldAt === undefined) {
    const delay = connections.find(({ id }) => id === item.connectionId)?.alertDelaySeconds ?? 0;
    const grace = item.request.partial ? PARTIAL_GRACE_MS : GRACE_MS;
    return Math.max(entry.noticedAt + grace, item.since + delay * 1000);
  }
  const reminds = alerts.reminderMinutes > 0 && !entry.reminded;
  return reminds ? entry.toldAt + alerts.reminderMinutes * 60_000 : Number.POSITIVE_INFINITY;
}
