import { batch, computed, effect, signal } from '@preact/signals';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import type { Decoders } from '@/lib/inspector/decoders';
import type { Part } from '@/lib/inspector/event-table';
import { type Imported, importEvents } from '@/lib/inspector/import';
import { Inspection } from '@/lib/inspector/inspection';
import { findProblems, type Standing } from '@/lib/inspector/problems';
import { lastAtMost, rowOf } from '@/lib/inspector/rows';
import type { Item } from '@/lib/inspector/thread';
import { sessionKey, type WaitingRequest } from '@/lib/model/inbox';
import { isActive } from '@/lib/model/session';
import { subtreeOf } from '@/lib/model/session-tree';
import type { LoggedSession } from '@/lib/storage/event-log/database';
import { loggedSessions, watchLog } from '@/lib/storage/event-log/reader';
import { Filter } from './filter';
import { LogFeed } from './log-feed';
import { importChoice, readImportChoice } from './session-choices';
import { testPatterns } from './test-patterns';

export type View = 'events' | 'transcript' | 'timeline' | 'problems';

/** The state of the panel: what is open, what is selected, and where its events come from. */
export class Workbench {
  readonly filter = new Filter();
  /** A session's key, an imported file, or nothing for every session. */
  readonly choice = signal('');
  readonly view = signal<View>('events');
  /** What the side pane shows: an event by its index, or the requests that wait. */
  readonly opened = signal<number | 'waiting'>();
  /** A new object each time that the list must scroll to an event. */
  readonly target = signal<{ index: number }>();
  readonly follows = signal(true);
  readonly paused = signal(false);
  readonly loading = signal(true);
  readonly trouble = signal<string>();
  readonly logged = signal<LoggedSession[]>([]);
  readonly imports = signal<Imported[]>([]);
  /** An inspection changes in place, so each change wraps it anew. */
  readonly #state = signal({ inspection: new Inspection(testPatterns, () => {}) });
  #feed?: LogFeed;
  /** The event at the top of the list, kept through changes of view and filter. */
  place = 0;

  readonly imported = computed(
    () => this.imports.value[readImportChoice(this.choice.value)?.file ?? -1],
  );
  /** Sub-agents' requests too: they are often why a session is stuck. */
  readonly waiting = computed(() => {
    const family = subtreeOf(this.choice.value, this.inbox.sessions.value ?? []);
    return this.inbox.waiting.value.filter((each) => family.has('') || family.has(keyOf(each)));
  });
  readonly problems = computed(() =>
    findProblems(this.inspection.story, (request) => this.#standing(request)),
  );
  readonly #states = computed(() => {
    const online = this.inbox.connections.value.filter(({ status }) => status.state === 'online');
    const seen = (this.inbox.sessions.value ?? []).filter(({ connectionId }) =>
      online.some(({ id }) => id === connectionId),
    );
    return new Map(seen.map(({ key, session }) => [key, session.state]));
  });

  constructor(
    private readonly decoders: Decoders,
    readonly inbox: InboxClient,
  ) {
    effect(() => this.#applyFilter(this.#state.peek().inspection));
    watchLog(() => {
      if (!this.paused.value) this.#pull();
      loggedSessions().then((sessions) => {
        this.logged.value = sessions;
      }, this.#failToRead);
    });
  }

  /** Reading this in a component subscribes it to every change. */
  get inspection(): Inspection {
    return this.#state.value.inspection;
  }

  choose(choice: string): void {
    this.#feed?.stop();
    this.#feed = undefined;
    this.place = 0;
    const file = readImportChoice(choice);
    const [connectionId, sessionId] = file ? [] : choice.split('/').map(decodeURIComponent);
    this.inbox.declare({
      inspecting: connectionId && sessionId ? [{ connectionId, sessionId }] : [],
    });
    batch(() => {
      this.choice.value = choice;
      this.opened.value = this.target.value = this.trouble.value = undefined;
      this.paused.value = false;
      this.follows.value = !file;
      const { parts = [], sources = [] } = this.imported.value ?? {};
      const only = sources[file?.source ?? -1];
      this.#show(only ? parts.filter(({ source }) => source === only) : parts, !file);
    });
    if (file) return;
    this.#feed = new LogFeed(choice, this.decoders, {
      show: (parts, isPreview) => this.#show(parts, isPreview),
      append: (parts) => {
        const fits = this.inspection.table.canAppend(parts);
        if (fits) this.inspection.append(parts);
        return fits;
      },
    });
    this.#pull();
  }

  async importFile(file: File): Promise<void> {
    try {
      this.trouble.value = undefined;
      const imported = await importEvents(file, this.decoders);
      this.imports.value = [...this.imports.value, imported];
      this.choose(importChoice(this.imports.value.length - 1));
    } catch (error) {
      this.trouble.value = `${file.name} was not imported. ${(error as Error).message}`;
    }
  }

  setPaused(paused: boolean): void {
    this.paused.value = paused;
    if (!paused) this.#pull();
  }

  /** Opens an event and brings its row into view, lifting a filter that hides it. */
  reveal(index: number): void {
    batch(() => {
      if (rowOf(this.inspection.rows, index) < 0) this.filter.clear();
      this.view.value = 'events';
      this.follows.value = false;
      this.opened.value = this.place = index;
      this.target.value = { index };
    });
  }

  waitingFor(item: Item | undefined): WaitingRequest | undefined {
    if (item?.kind !== 'request') return undefined;
    return this.inbox.waiting.value.find(
      (each) => each.request.id === item.id && keyOf(each) === item.source.key,
    );
  }

  /** Whether the server says that the item's session is at work now. */
  isUnderWay(item: Item): boolean {
    const state = this.#states.value.get(item.source.key);
    return state !== undefined && isActive(state) && !this.paused.value;
  }

  #standing(request: Item): Standing {
    if (this.waitingFor(request)) return 'waiting';
    const state = this.#states.value.get(request.source.key);
    // In a session that is not open here, the resolution may not have been fetched.
    const isCurrent = this.choice.value === request.source.key && !this.paused.value;
    return isCurrent && state && !isActive(state) ? 'gone' : undefined;
  }

  #show(parts: Part[], loading: boolean): void {
    const before = this.#state.peek().inspection;
    before.stop();
    const inspection: Inspection = new Inspection(testPatterns, () => {
      if (this.#state.peek().inspection === inspection) this.#state.value = { inspection };
    });
    inspection.append(parts);
    this.#applyFilter(inspection);
    batch(() => {
      this.#state.value = { inspection };
      this.loading.value = loading;
      const opened = this.opened.value;
      if (typeof opened !== 'number') return;
      const { table } = inspection;
      const order = before.table.order(opened);
      const index = lastAtMost(table.length, (at) => table.order(at), order);
      const isSame = index >= 0 && table.event(index).data === before.table.event(opened).data;
      this.opened.value = isSame ? index : undefined;
      if (isSame && !this.follows.value) this.target.value = { index };
    });
  }

  #applyFilter(inspection: Inspection): void {
    inspection.filter(this.filter.parsed.value.query, this.filter.folds.value);
  }

  #pull(): void {
    this.#feed?.pull().catch(this.#failToRead);
  }

  readonly #failToRead = (error: Error): void => {
    this.loading.value = false;
    this.trouble.value = `The event log could not be read. ${error.message}`;
  };
}

function keyOf({ connectionId, request }: WaitingRequest): string {
  return sessionKey({ connectionId, sessionId: request.sessionId });
}
