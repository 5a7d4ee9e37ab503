import type { WaitingRequest } from '@/lib/model/inbox';
import type { Answer, SendResult } from '@/lib/model/request';
import { sameJson } from '@/lib/model/same-json';
import type { AlertSettings, Settings } from '@/lib/model/settings';
import type { Inbox } from '../inbox';
import { type Alert, REVIEW, requestAlert, summaryAlert } from './alert-text';
import {
  ATTENDED_MS,
  BURST,
  isMuted,
  type Notifier,
  notificationId,
  wasAtTerminal,
  withSound,
} from './notifier';

/** A request that is settled sooner than this never needed a person. */
const GRACE_MS = 300;
/** A request not yet read in full usually is within moments, and then says more. */
const PARTIAL_GRACE_MS = 5_000;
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
  /** Its notification's id: as a rule, the request's key. */
  id: string;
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

/** Decides which requests deserve a notification. */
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
    const { hideDetails, pausedUntil } = settings.alerts;
    const waiting = this.inbox.waiting();
    const tracked = waiting.map((item) => [item, this.#entryFor(item, now)] as const);
    this.#withdrawSettled(waiting, now);

    const due: [WaitingRequest, Entry][] = [];
    let nextAt = pausedUntil > now && waiting.length > 0 ? pausedUntil : Number.POSITIVE_INFINITY;
    let closeBehind = 0;
    for (const [item, entry] of tracked) {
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

    const recent = [...this.#entries.values()].filter(
      (e) => e.shown && now - (e.toldAt ?? 0) < BURST.windowMs,
    );
    const isBurst = due.length > 0 && due.length + closeBehind + recent.length > BURST.size;
    const isNewBurst = isBurst && !recent.some((entry) => entry.shown === 'in-summary');
    for (const [item, entry] of due) {
      entry.reminded = entry.toldAt !== undefined;
      entry.toldAt = now;
      if (isBurst) this.#fold(entry);
      else this.#show(item, entry, settings.alerts);
    }
    if (isBurst) for (const entry of recent) this.#fold(entry);
    this.#summarise(waiting, settings.alerts, isNewBurst);
    return nextAt;
  }

  /** The request that a notification leads to. For the summary, the oldest that it covers. */
  target(id: string): string | undefined {
    if (id === SUMMARY_ID) return this.#summarised(this.inbox.waiting())[0]?.key;
    return [...this.#entries].find(([, entry]) => entry.id === id)?.[0];
  }

  /** What a button stood for when the person saw it. */
  answerBehind(id: string, button: number): Answer | undefined {
    const shown = this.#entries.get(this.target(id) ?? '')?.shown;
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
    const entry = item && this.#entryFor(item, Date.now());
    if (entry) Object.assign(entry, { shown: alert, toldAt: entry.toldAt ?? Date.now() });
    this.notifier.show(entry?.id ?? RESULT_ID, item ? alert : { ...alert, buttons: [] });
  }

  save(): SavedAlerts {
    return { entries: [...this.#entries], summary: this.#summary };
  }

  /** A request takes over from its placeholder, so that the two make one alert. */
  #entryFor({ key, replaces = key }: WaitingRequest, now: number): Entry {
    const known = this.#entries.get(key);
    if (known) return known;
    const inherited = this.#entries.get(replaces);
    const id = notificationId(key);
    const entry =
      typeof inherited?.shown === 'object' ? inherited : { noticedAt: now, ...inherited, id };
    this.#entries.delete(replaces);
    this.#entries.set(key, entry);
    return entry;
  }

  #withdrawSettled(waiting: WaitingRequest[], now: number): void {
    const keys = new Set(waiting.map(({ key }) => key));
    for (const [key, entry] of this.#entries) {
      entry.goneAt = keys.has(key) ? undefined : (entry.goneAt ?? now);
      if (entry.goneAt === undefined) continue;
      if (typeof entry.shown === 'object') this.notifier.clear(entry.id);
      entry.shown = undefined;
      if (now - entry.goneAt > REMEMBER_MS) this.#entries.delete(key);
    }
  }

  #show(item: WaitingRequest, entry: Entry, settings: AlertSettings): void {
    const alert = requestAlert(item, settings.hideDetails);
    entry.shown = entry.reminded ? { ...alert, title: `Still waiting: ${alert.title}` } : alert;
    this.notifier.show(entry.id, withSound(entry.shown, 'request', settings));
  }

  /** Takes back answer buttons that no longer hold. Never adds any: a click may be on its way. */
  #reword(item: WaitingRequest, entry: Entry, hideDetails: boolean): void {
    if (typeof entry.shown !== 'object' || !entry.shown.buttons[0]?.answer) return;
    const alert = requestAlert(item, hideDetails);
    if (sameJson(alert.buttons, entry.shown.buttons) && alert.message === entry.shown.message)
      return;
    entry.shown = { ...alert, buttons: REVIEW };
    this.notifier.update(entry.id, entry.shown);
  }

  #fold(entry: Entry): void {
    if (typeof entry.shown === 'object') this.notifier.clear(entry.id);
    entry.shown = 'in-summary';
  }

  #summarised(waiting: WaitingRequest[]): WaitingRequest[] {
    return waiting.filter((item) => this.#entries.get(item.key)?.shown === 'in-summary');
  }

  #summarise(waiting: WaitingRequest[], settings: AlertSettings, isNewBurst: boolean): void {
    const members = this.#summarised(waiting);
    const before = this.#summary;
    this.#summary = members.length > 0 ? summaryAlert(members, settings.hideDetails) : undefined;
    if (!this.#summary) {
      if (before) this.notifier.clear(SUMMARY_ID);
    } else if (isNewBurst)
      this.notifier.show(SUMMARY_ID, withSound(this.#summary, 'request', settings));
    else if (!sameJson(before, this.#summary)) this.notifier.update(SUMMARY_ID, this.#summary);
  }
}

function dueTime(item: WaitingRequest, entry: Entry, { connections, alerts }: Settings): number {
  if (entry.toldAt === undefined) {
    const delay = connections.find(({ id }) => id === item.connectionId)?.alertDelaySeconds ?? 0;
    const grace = item.request.partial ? PARTIAL_GRACE_MS : GRACE_MS;
    const atTerminal = wasAtTerminal(item.source, item.since) ? ATTENDED_MS : 0;
    return Math.max(entry.noticedAt + grace, item.since + Math.max(delay * 1000, atTerminal));
  }
  const reminds = alerts.reminderMinutes > 0 && !entry.reminded;
  return reminds ? entry.toldAt + alerts.reminderMinutes * 60_000 : Number.POSITIVE_INFINITY;
}
