import type { SessionRef } from '@/lib/model/session';
import type { Settings } from '@/lib/model/settings';
import { oneLine, roughDuration } from '@/lib/model/text';
import type { Inbox } from '../inbox';
import type { Alert } from './alert-text';
import { isMuted, type Notifier } from './notifier';

/** Alerts that ask for no answer: a sign-out, and sessions that go quiet. */
export class StatusAlerts {
  /** Ids of alerts about a condition that still holds, which is announced once. */
  #standing: Set<string>;

  constructor(
    private readonly inbox: Inbox,
    private readonly notifier: Notifier,
    saved: string[] = [],
  ) {
    this.#standing = new Set(saved);
  }

  review(settings: Settings): void {
    const before = this.#standing;
    this.#standing = new Set();
    const hold = (id: string, ref: SessionRef, alert: Alert | undefined): void => {
      if (before.has(id)) this.#standing.add(id);
      else if (alert && !isMuted(settings, this.inbox, ref)) {
        this.#standing.add(id);
        this.notifier.show(id, alert);
      }
    };

    const online = new Set<string>();
    for (const { id, name, status } of this.inbox.connections()) {
      if (status.state === 'online') online.add(id);
      if (!('problem' in status)) continue;
      // A sign-out lasts until the server is seen again, even if it quits in between.
      const { cause, message } = status.problem;
      const alert = cause === 'signed-out' ? note(`Signed out of ${name}`, message) : undefined;
      hold(`signed-out:${id}`, { connectionId: id, sessionId: '' }, alert);
    }

    for (const { connection, notices } of this.inbox.notices()) {
      const prefix = `notice:${connection.id}:`;
      const ref = { connectionId: connection.id, sessionId: '' };
      // Until the server has been read, those that were announced are taken to stand.
      if (!notices) for (const id of before) if (id.startsWith(prefix)) hold(id, ref, undefined);
      for (const { id, text } of notices ?? [])
        hold(prefix + id, ref, { ...note(connection.name, text), isOnce: true });
    }

    const { silenceMinutes, hideDetails } = settings.alerts;
    for (const { key, connectionId, session } of silenceMinutes > 0
      ? this.inbox.activeSessions()
      : []) {
      const ref = { connectionId, sessionId: session.id };
      const silentMs = Date.now() - (session.heardAt ?? Date.now());
      const watched = session.state === 'running' && online.has(connectionId);
      if (!watched || silentMs < silenceMinutes * 60_000) continue;
      const headline = `Silent for ${roughDuration(silentMs)}`;
      hold(
        `silent:${key}`,
        ref,
        sessionNote(headline, session.title, session.activity, hideDetails),
      );
    }

    for (const id of before) if (!this.#standing.has(id)) this.notifier.clear(id);
  }

  save(): string[] {
    return [...this.#standing];
  }
}

export function note(title: string, message: string): Alert {
  return { title, message, buttons: [], sticky: false };
}

export function sessionNote(
  headline: string,
  title: string,
  detail: string | undefined,
  hide: boolean,
): Alert {
  if (hide) return note(headline, 'Open Session Companion to see which.');
  return note(`${headline}: ${oneLine(title, 50)}`, oneLine(detail ?? '', 160));
}
