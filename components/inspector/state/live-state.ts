import { computed } from '@preact/signals';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import type { Item } from '@/lib/inspector/events/item';
import { type ConnectionView, sessionKey, type WaitingRequest } from '@/lib/model/inbox';
import { parentKey } from '@/lib/model/session-tree';

export function sessionKeyOf({ connectionId, request }: WaitingRequest): string {
  return sessionKey({ connectionId, sessionId: request.sessionId });
}

/** Why a server cannot be asked, as a clause. */
export function whyNotConnected({ name, status }: ConnectionView): string | undefined {
  if (status.state === 'online') return undefined;
  if (status.state === 'paused') return `${name} is paused`;
  return status.state === 'connecting' ? `${name} is being read` : `${name} is not connected`;
}

/** What the inbox says now, by session key. */
export class LiveState {
  readonly #waiting = computed(() => Map.groupBy(this.inbox.waiting.value, sessionKeyOf));

  /** Every session that a server has listed. */
  readonly listed = computed(() =>
    (this.inbox.sessions.value ?? []).map((view) => ({ ...view, parentKey: parentKey(view) })),
  );

  /** Those whose server is online, and whose state can therefore be trusted. */
  readonly sessions = computed(() => {
    const online = this.inbox.connections.value.filter(({ status }) => status.state === 'online');
    const ids = new Set(online.map(({ id }) => id));
    const current = this.listed.value.filter(({ connectionId }) => ids.has(connectionId));
    return new Map(current.map(({ key, session }) => [key, session]));
  });

  constructor(private readonly inbox: InboxClient) {}

  connectionOf(key: string): ConnectionView | undefined {
    return this.inbox.connections.value.find(({ id }) =>
      key.startsWith(`${encodeURIComponent(id)}/`),
    );
  }

  waitingIn(key: string): WaitingRequest[] {
    return this.#waiting.value.get(key) ?? [];
  }

  waitingFor(item: Item | undefined): WaitingRequest | undefined {
    if (item?.kind !== 'request' || item.end !== undefined) return undefined;
    return this.waitingIn(item.session.key).find(({ request }) => request.id === item.id);
  }
}
