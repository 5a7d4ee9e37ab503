import { batch, type ReadonlySignal, signal } from '@preact/signals';
import { browser } from 'wxt/browser';
import type { ConnectionView, EndedTurn, SessionView } from '@/lib/model/inbox';
import { sameJson } from '@/lib/model/same-json';
import type { BackgroundCalls } from '../background-calls';
import {
  INBOX_PORT,
  type InboxUpdate,
  type Interest,
  type ListedRequest,
  type Patch,
} from '../protocol';

const RECONNECT_MS = 200;

const wantsWhole = signal<string[]>([]);

/** Asks for all of an abridged request. It then takes the abridged one's place in `waiting`. */
export function loadWhole(key: string): void {
  if (!wantsWhole.value.includes(key)) wantsWhole.value = [...wantsWhole.value, key];
}

/** Asks the background to do something. Rejects if the worker dies before it replies. */
export function call<Name extends keyof BackgroundCalls>(
  name: Name,
  ...args: Parameters<BackgroundCalls[Name]>
): ReturnType<BackgroundCalls[Name]> {
  return browser.runtime.sendMessage({ name, args }) as ReturnType<BackgroundCalls[Name]>;
}

/** A page's live copy of the inbox. Unchanged items keep their identity. */
export interface InboxClient {
  /** False until the background has spoken. */
  ready: ReadonlySignal<boolean>;
  connections: ReadonlySignal<ConnectionView[]>;
  settingsProblem: ReadonlySignal<string | undefined>;
  /** Oldest first. */
  waiting: ReadonlySignal<ListedRequest[]>;
  turns: ReadonlySignal<EndedTurn[]>;
  /** Undefined until asked for and received. */
  sessions: ReadonlySignal<SessionView[] | undefined>;
  /** A new object each time that a notification leads here. */
  reveal: ReadonlySignal<{ key: string } | undefined>;
  declare(interest: Partial<Interest>): void;
}

function patched<Item extends { key: string }>(items: Item[], patch: Patch<Item>): Item[] {
  if (!patch.reset && patch.put.length + patch.remove.length === 0) return items;
  const byKey = new Map(patch.reset ? [] : items.map((item) => [item.key, item]));
  for (const key of patch.remove) byKey.delete(key);
  for (const item of patch.put) byKey.set(item.key, item);
  return [...byKey.values()];
}

/** Connects to the background, and again whenever the worker restarts. */
export function connectInbox(initial: Partial<Interest> = {}): InboxClient {
  let interest: Interest = {
    showsRequests: false,
    isLooking: false,
    wantsSessions: false,
    inspecting: [],
    wantsWhole: [],
    ...initial,
  };
  let send: (interest: Interest) => void;
  const client = {
    ready: signal(false),
    connections: signal<ConnectionView[]>([]),
    settingsProblem: signal<string>(),
    waiting: signal<ListedRequest[]>([]),
    turns: signal<EndedTurn[]>([]),
    sessions: signal<SessionView[]>(),
    reveal: signal<{ key: string }>(),
    declare(change: Partial<Interest>): void {
      interest = { ...interest, ...change };
      send(interest);
    },
  };

  function apply(update: InboxUpdate): void {
    const waiting = patched(client.waiting.value, update.waiting);
    client.ready.value = true;
    if (!sameJson(client.connections.value, update.connections))
      client.connections.value = update.connections;
    client.settingsProblem.value = update.settingsProblem;
    client.waiting.value = waiting.sort((a, b) => a.since - b.since);
    client.turns.value = patched(client.turns.value, update.turns);
    if (update.sessions)
      client.sessions.value = patched(client.sessions.value ?? [], update.sessions);
    if (update.reveal) client.reveal.value = { key: update.reveal };
  }

  function connect(): void {
    const port = browser.runtime.connect({ name: INBOX_PORT });
    port.onMessage.addListener((update: unknown) => batch(() => apply(update as InboxUpdate)));
    port.onDisconnect.addListener(() => {
      send = (): void => {};
      setTimeout(connect, RECONNECT_MS);
    });
    send = (current): void => port.postMessage(current);
    send(interest);
  }

  connect();
  wantsWhole.subscribe((keys) => keys.length > 0 && client.declare({ wantsWhole: keys }));
  return client;
}
