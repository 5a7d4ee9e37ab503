import type { SessionRef } from '@/lib/model/session';

/** A card or a session, by its key. */
export type InboxTarget = { request: string } | { session: string };

/** For a link with `target="_blank"`. The inbox follows such links in place, other pages in a tab. */
export function inboxUrl(target: InboxTarget): string {
  return `/popup.html?${new URLSearchParams(target)}`;
}

export function inspectorUrl({ connectionId, sessionId }: SessionRef): string {
  return `/panel.html?${new URLSearchParams({ connection: connectionId, session: sessionId })}`;
}

/** A turn's changes, in a tab of their own. */
export function reviewUrl(turnKey: string): string {
  return `/review.html?${new URLSearchParams({ turn: turnKey })}`;
}
