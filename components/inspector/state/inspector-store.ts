import { batch, computed, effect, signal } from '@preact/signals';
import type { InboxClient } from '@/lib/browser/page/inbox-client';
import { findProblems, type RequestState } from '@/lib/inspector/analysis/problems';
import type { Decoders } from '@/lib/inspector/events/decoders';
import { byFirstEvent } from '@/lib/inspector/events/interleaver';
import type { Item } from '@/lib/inspector/events/item';
import { familyOf, type InspectedSession, type SessionChunk } from '@/lib/inspector/events/session';
import type { Imported } from '@/lib/inspector/files/collector';
import { type Exportable, type Exported, exportEvents } from '@/lib/inspector/files/export';
import { importEvents } from '@/lib/inspector/files/import';
import type { Query } from '@/lib/inspector/filter/query';
import { Inspection } from '@/lib/inspector/inspection';
import { isActive } from '@/lib/model/session';
import type { LoggedSession } from '@/lib/storage/event-log/database';
import { loggedSessions, watchLog } from '@/lib/storage/event-log/reader';
import { readUnstored, type Unstored } from '@/lib/storage/event-log/unstored';
import { Filter } from './filter';
import { LiveState, sessionKeyOf } from './live-state';
import { type Extent, LogFeed } from './log-feed';
import { exportableLog, parentKeyOf, type Selector } from './log-sessions';
import { Navigation } from './navigation';
import { importChoice, readImportChoice } from './session-choices';
import { testPatterns } from './test-patterns';

/** The state of the panel: which events it holds, and where they come from. */
export class InspectorStore {
  readonly filter = new Filter();
  readonly navigation = new Navigation();
  readonly live: LiveState;
  /** A session's key, an imported file, or nothing for every session. */
  readonly choice = signal('');
  readonly paused = signal(false);
  readonly loading = signal(true);
  /** Only the latest turns are shown, while the earlier ones are read from the log. */
  readonly lacksEarlierTurns = signal(false);
  readonly readError = signal<string>();
  /** Why the last import or export failed. */
  readonly fileError = signal<string>();
  readonly logged = signal<LoggedSession[]>([]);
  readonly unstored = signal<Unstored[]>([]);
  readonly imports = signal<Imported[]>([]);
  /** An inspection changes in place, so each change wraps it anew. */
  readonly #shown = signal({ inspection: new Inspection(testPatterns, () => {}) });
  /** It replaces the one that is shown as soon as it has rows. */
  #latest = this.#shown.peek().inspection;
  #feed?: LogFeed;

  readonly imported = computed(
    () => this.imports.value[readImportChoice(this.choice.value)?.file ?? -1],
  );
  /** The key of the one session that is chosen, if one is. */
  readonly chosenKey = computed(() => {
    const file = readImportChoice(this.choice.value);
    if (!file) return this.choice.value || undefined;
    return this.imported.value?.sessions[file.session ?? -1]?.key;
  });
  readonly hasSubAgents = computed(() => {
    const key = this.chosenKey.value;
    return key !== undefined && this.inspection.table.sessions.some((each) => each.key !== key);
  });
  /** Sub-agents' requests too: they are often why a session is stuck. */
  readonly waiting = computed(() => {
    const family = familyOf(this.choice.value, this.live.listed.value);
    const all = this.inbox.waiting.value;
    return this.choice.value ? all.filter((each) => family.has(sessionKeyOf(each))) : all;
  });
  readonly problems = computed(() =>
    findProblems(this.inspection.index, (request) => this.#stateOf(request)),
  );
  readonly #query = computed((): Query => {
    const { parsed, families, folds, showsHeartbeats, showsSubAgents, range, item } = this.filter;
    return {
      ...parsed.value.terms,
      families: families.value,
      folds: folds.value,
      hidesHeartbeats: !showsHeartbeats.value,
      sessionKey: showsSubAgents.value || item.value ? undefined : this.chosenKey.value,
      range: item.value ? undefined : range.value,
      item: item.value,
    };
  });

  constructor(
    private readonly decoders: Decoders,
    readonly inbox: InboxClient,
  ) {
    this.live = new LiveState(inbox);
    effect(() => this.#latest.filter(this.#query.value));
    watchLog(() => {
      if (!this.paused.value) this.#pull();
      Promise.all([loggedSessions(), readUnstored()]).then(([logged, unstored]) => {
        this.logged.value = logged;
        this.unstored.value = unstored;
      }, this.#failToRead);
    });
  }

  /** Reading this in a component subscribes it to every change. */
  get inspection(): Inspection {
    return this.#shown.value.inspection;
  }

  get chosenSession(): InspectedSession | undefined {
    return this.inspection.table.sessions.find(({ key }) => key === this.chosenKey.value);
  }

  choose(choice: string): void {
    const isFile = readImportChoice(choice) !== undefined;
    this.#feed?.stop();
    this.#feed = undefined;
    this.#latest.stop();
    batch(() => {
      this.choice.value = choice;
      this.readError.value = this.fileError.value = undefined;
      this.filter.range.value = this.filter.item.value = undefined;
      this.paused.value = false;
      this.loading.value = true;
      this.lacksEarlierTurns.value = false;
      this.navigation.reset(!isFile);
      this.#shown.value = { inspection: new Inspection(testPatterns, () => {}) };
    });
    if (isFile) {
      void this.#show(this.#importedParts(), 'whole');
      return;
    }
    this.#feed = new LogFeed(this.#select, this.decoders, {
      show: (parts, extent) => this.#show(parts, extent),
      append: (parts) => {
        const later = parts.filter((part) => this.#latest.table.canAppend([part]));
        this.#latest.append(later);
        return parts.length - later.length;
      },
    });
    this.#pull();
  }

  /** Another session of the same log or file. */
  chooseSession({ key }: { key: string }): void {
    const { file } = readImportChoice(this.choice.value) ?? {};
    const position = this.imported.value?.sessions.findIndex((each) => each.key === key);
    this.choose(file === undefined ? key : importChoice(file, position));
  }

  /** Rejects with a sentence that names the cause. */
  async importFile(file: File): Promise<void> {
    const imported = await importEvents(file, this.decoders);
    this.imports.value = [...this.imports.value, imported];
    // A session with its sub-agents opens as that session, so that their time is not counted twice.
    const { sessions } = imported;
    const [root, ...others] = sessions.filter(({ parentKey }) => parentKey === undefined);
    const isFamily = root && others.length === 0 && sessions.length > 1;
    const position = isFamily ? sessions.indexOf(root) : undefined;
    this.choose(importChoice(this.imports.value.length - 1, position));
  }

  /** All that is chosen, whatever the filter, and whether or not the panel is paused. */
  async exportFile(redacted: boolean): Promise<Exported> {
    const imported = this.imported.value;
    if (!imported) return exportEvents(await exportableLog(this.#select, this.decoders), redacted);
    const parts = this.#importedParts();
    const from: Exportable = {
      sessions: imported.sessions.filter((each) => parts.some(({ session }) => session === each)),
      events: imported.events,
      parts: byFirstEvent(parts),
    };
    return exportEvents(from, redacted || imported.redacted);
  }

  setPaused(paused: boolean): void {
    this.paused.value = paused;
    if (!paused) this.#pull();
  }

  /** Opens an event in the list. A filter that hides it stays, and lets this one event through. */
  reveal(index: number): void {
    if (this.inspection.rows.rowOf(index) < 0)
      this.inspection.filter({ ...this.#query.peek(), pinned: index });
    this.navigation.open(index);
  }

  /** Lists an item's events alone. */
  revealItem(item: Item): void {
    this.filter.item.value = item;
    this.inspection.filter({ ...this.#query.peek(), pinned: item.first });
    this.navigation.open(item.first);
  }

  /** Whether the server says that an item which has no end is under way now. */
  isUnderWay(item: Item): boolean {
    if (this.paused.value) return false;
    if (item.kind === 'request') return this.live.waitingFor(item) !== undefined;
    const { state } = this.live.sessions.value.get(item.session.key) ?? {};
    const isOpen = item.kind !== 'gap' && !item.leftOpen && !item.session.endsInGap;
    return isOpen && state !== undefined && isActive(state);
  }

  readonly #select: Selector = (logged) => {
    const choice = this.choice.peek();
    const listed = this.live.listed.peek();
    // A record that an earlier release wrote names no parent.
    const parents = new Map(listed.map(({ key, session }) => [key, session.parentId]));
    const records = logged.map((each) => ({
      ...each,
      parentId: each.parentId ?? parents.get(each.key),
    }));
    if (!choice) return records;
    const links = records.map((each) => ({ key: each.key, parentKey: parentKeyOf(each) }));
    const family = familyOf(choice, [...links, ...listed]);
    return records.filter(({ key }) => family.has(key));
  };

  #importedParts(): SessionChunk[] {
    const { parts = [], sessions = [] } = this.imported.value ?? {};
    const key = this.chosenKey.value;
    const family = familyOf(key ?? '', sessions);
    return key ? parts.filter(({ session }) => family.has(session.key)) : parts;
  }

  #stateOf(request: Item): RequestState {
    if (this.live.waitingFor(request)) return 'waiting';
    const { state } = this.live.sessions.value.get(request.session.key) ?? {};
    // In a session that is not open here, the resolution may not have been fetched.
    const isCurrent = this.choice.value === request.session.key && !this.paused.value;
    return isCurrent && state && !isActive(state) ? 'gone' : undefined;
  }

  #show(parts: SessionChunk[], extent: Extent): Promise<void> {
    this.#latest.stop();
    const inspection: Inspection = new Inspection(testPatterns, () =>
      batch(() => {
        const before = this.#shown.peek().inspection;
        // Earlier history is decoded behind the turns that are on screen.
        const isDecoded = inspection.index.length === inspection.table.length;
        if (before !== inspection && !this.loading.peek() && !isDecoded) return;
        this.#shown.value = { inspection };
        if (before === inspection) return;
        this.loading.value = extent === 'last-events';
        this.lacksEarlierTurns.value = extent === 'last-turns';
        this.filter.item.value = undefined;
        this.navigation.carryOver(before.table, inspection.table);
      }),
    );
    this.#latest = inspection;
    inspection.append(parts);
    inspection.filter(this.#query.peek());
    return inspection.settled();
  }

  #pull(): void {
    this.#feed?.pull().then(() => {
      this.readError.value = undefined;
    }, this.#failToRead);
  }

  readonly #failToRead = (error: Error): void => {
    this.loading.value = this.lacksEarlierTurns.value = false;
    this.readError.value = `The event log could not be read. ${error.message}`;
  };
}
