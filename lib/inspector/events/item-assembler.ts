import type { ItemKind, Step } from '@/lib/model/decoder';
import { addUsage, applyStep, type Interval, type Item, isPrompt } from './item';
import type { InspectedSession } from './session';

const WORK: ReadonlySet<Item['kind']> = new Set(['message', 'reasoning', 'tool', 'request']);

/** Follows one session's items from event to event. */
export class ItemAssembler {
  /** In the order in which they began. */
  readonly items: Item[] = [];
  readonly open = new Set<Item>();
  /** When we do not know what went on: gaps, and events that came without a time. */
  readonly unknown: Interval[] = [];
  /** The latest time of any event so far. */
  lastTime?: number;
  /** Whether every start that a later event needs must have been seen. */
  hasSeenStart: boolean;
  readonly #byId = new Map<Item['kind'], Map<string, Item>>();
  readonly #latest = new Map<ItemKind, Item>();
  #undone: Item[] = [];
  /** The turn that its server paused for a request. */
  #paused?: Item;
  #turns = 0;
  #index = 0;
  #time?: number;
  #lacksTime = false;

  constructor(
    readonly session: InspectedSession,
    beginsLate: boolean,
    private readonly listener: { add(item: Item): void; remove(turn: Item): void },
  ) {
    this.hasSeenStart = !beginsLate;
  }

  latest(kind: ItemKind): Item | undefined {
    return this.#latest.get(kind);
  }

  /** Moves on to the event whose steps follow. */
  advance(index: number, time: number | undefined, hasSteps: boolean): void {
    this.#index = index;
    this.#time = time;
    if (time === undefined) {
      this.#lacksTime ||= hasSteps;
      return;
    }
    if (this.#lacksTime) {
      if (this.lastTime !== undefined) this.unknown.push({ from: this.lastTime, to: time });
      for (const item of this.open) item.seenAt ??= time;
      this.#lacksTime = false;
    }
    this.lastTime = Math.max(time, this.lastTime ?? time);
  }

  /** `lacksStart` says that the step needed an earlier start, and had none. */
  take(step: Step): { item: Item; lacksStart: boolean } {
    const { kind, id, action } = step;
    const goesOn = kind === 'turn' ? this.#pauseOrResume(step) : undefined;
    if (goesOn) return { item: Object.assign(goesOn, { last: this.#index }), lacksStart: false };
    if (kind === 'turn' && id !== undefined) this.#identifyTurn(id, action);
    const known = id === undefined ? this.latest(kind) : this.#byId.get(kind)?.get(id);
    const startsAnew = action === 'start' && (id === undefined || known?.end !== undefined);
    if (WORK.has(kind) && !isPrompt(step)) this.#noteWork(step, !known);
    const item = known && !startsAnew ? known : this.#begin(step);
    applyStep(item, step);
    item.last = this.#index;
    if (item.turn) item.turn.last = this.#index;
    const call = step.callId === undefined ? undefined : this.#byId.get('tool')?.get(step.callId);
    if (call) call.request = item;
    // Text that comes in chunks ends with each, since none says that it is the last.
    if (action === 'delta' && kind !== 'tool') item.end = undefined;
    if ((action === 'end' || action === 'whole') && item.end === undefined) this.#end(item);
    const needsStart = action === 'delta' || action === 'end';
    const lacksStart = !known && needsStart && this.session.decoder.needStart.includes(kind);
    return { item, lacksStart };
  }

  /** Adds an item that is all in this event. */
  add(kind: Item['kind'], turn = this.latest('turn')): Item {
    const item: Item = { kind, session: this.session, turn, first: this.#index, last: this.#index };
    this.items.push(item);
    this.listener.add(item);
    return item;
  }

  /** Whatever was open may have ended in the gap, and the next event may belong to another turn. */
  takeGap(index: number, label: string): Item {
    this.advance(index, undefined, true);
    this.#leaveOpen('gap');
    this.#latest.clear();
    this.hasSeenStart = false;
    return Object.assign(this.add('gap'), { label });
  }

  /** History goes on without the ends of requests, so one that is open may have ended unseen. */
  leaveRequests(): void {
    for (const item of this.open) if (item.kind === 'request') this.#leave(item, 'gap');
  }

  /** Marks what came from a turn or prompt on as undone, in place of what was marked before. */
  revert(id: string | null): void {
    const find = (kind: ItemKind): Item | undefined => this.#byId.get(kind)?.get(id ?? '');
    const found = [find('turn'), find('message')].flatMap((item) => item ?? []);
    let from = Math.min(...found.map((item) => this.items.lastIndexOf(item)));
    const before = this.items[from - 1];
    if (before && isPrompt(before) && !before.turn) from--;
    if (this.#undone[0] === this.items[from]) return;
    for (const item of this.#undone) item.isUndone = false;
    this.#undone = this.items.slice(from).filter(({ isUndone }) => !isUndone);
    for (const item of this.#undone) item.isUndone = true;
  }

  commitRevert(): void {
    this.#undone = [];
  }

  /** The open turn, if this step only pauses it for a request or resumes it. */
  #pauseOrResume({ action, mayPause }: Step): Item | undefined {
    const turn = this.latest('turn');
    if (!turn || !this.open.has(turn)) return undefined;
    const resumes = action === 'start' && this.#paused === turn;
    const pauses = mayPause && [...this.open].some(({ kind }) => kind === 'request');
    this.#paused = pauses ? turn : undefined;
    return pauses || resumes ? turn : undefined;
  }

  /** The log can begin, or go on after a gap, in mid-turn. Only a later step says in which turn. */
  #identifyTurn(id: string, action: Step['action']): void {
    const [known, latest] = [this.#byId.get('turn')?.get(id), this.latest('turn')];
    if (known?.leftOpen?.by === 'gap' && known.end === undefined) this.#rejoin(known);
    else if (!known && action !== 'start' && latest?.isAssumed && this.open.has(latest))
      this.#name(Object.assign(latest, { isAssumed: false }), id);
  }

  /** Gives a turn that a gap cut short all that has followed, unless another turn has. */
  #rejoin(turn: Item): void {
    const later = this.items.slice(this.items.lastIndexOf(turn) + 1);
    if (later.some(({ kind, isAssumed }) => kind === 'ending' || (kind === 'turn' && !isAssumed)))
      return;
    for (const item of later) {
      if (item.kind === 'turn') {
        if (item.usage) turn.usage = addUsage(turn.usage, item.usage);
        this.items.splice(this.items.lastIndexOf(item), 1);
        this.open.delete(item);
        this.listener.remove(item);
        this.#turns--;
      } else if (item.turn !== turn) {
        item.turn = turn;
        turn.members?.push(item);
      }
    }
    turn.leftOpen = undefined;
    this.open.add(turn);
    this.#latest.set('turn', turn);
  }

  #name(item: Item, id: string): void {
    item.id = id;
    this.#byId.set(item.kind, (this.#byId.get(item.kind) ?? new Map()).set(id, item));
  }

  #noteWork({ kind, action }: Step, isNew: boolean): void {
    const retry = this.latest('retry');
    if (retry && this.open.has(retry)) this.#end(retry);
    // The log may begin, or go on after a gap, in mid-turn.
    const isUnderWay = isNew && kind !== 'request' && (action === 'start' || action === 'delta');
    if (isUnderWay && !this.hasSeenStart && !this.latest('turn'))
      Object.assign(this.#begin({ kind: 'turn', action: 'end' }), {
        seenAt: this.#time,
        isAssumed: true,
      });
  }

  #begin(step: Step): Item {
    const { kind, id, action } = step;
    const previous = this.latest(kind);
    // A message sent in mid-turn can begin a turn too, but only `start` shows that the last is over.
    if (kind === 'turn' && action === 'start') {
      this.#closeRequests();
      this.#leaveOpen('turn');
      this.hasSeenStart = true;
    }
    if (kind === 'retry' && previous && this.open.has(previous)) this.#end(previous);
    if (isPrompt(step) && this.latest('turn')?.end !== undefined) this.#latest.delete('turn');
    const item = this.add(kind);
    if (kind === 'turn')
      Object.assign(item, { turn: undefined, members: [], number: ++this.#turns });
    // A compaction or a command between two turns is part of neither.
    else if (kind === 'phase' && item.turn?.end !== undefined) item.turn = undefined;
    else item.turn?.members?.push(item);
    if (action !== 'end' && action !== 'whole') item.startedAt = this.#time;
    if (id !== undefined) this.#name(item, id);
    this.#latest.set(kind, item);
    this.open.add(item);
    return item;
  }

  #end(item: Item): void {
    item.end = this.#index;
    item.endedAt = this.#time;
    this.open.delete(item);
    if (item.kind !== 'turn') return;
    const retry = this.latest('retry');
    if (retry && this.open.has(retry)) this.#end(retry);
    const { turnEndClosesRequests, asksBetweenTurns } = this.session.decoder;
    if (!asksBetweenTurns) this.#closeRequests();
    this.#leaveOpen('turn', turnEndClosesRequests ? 'request' : undefined);
    this.add('ending', item);
  }

  #closeRequests(): void {
    const { turnEndClosesRequests, asksBetweenTurns } = this.session.decoder;
    if (!turnEndClosesRequests) return;
    for (const item of this.open) {
      if (item.kind !== 'request') continue;
      // The next run need not echo the answers that it was started with.
      if (!asksBetweenTurns) item.resolution = 'withdrawn';
      this.#end(item);
    }
  }

  #leaveOpen(by: 'turn' | 'gap', except?: ItemKind): void {
    for (const item of this.open) if (item.kind !== except) this.#leave(item, by);
  }

  #leave(item: Item, by: 'turn' | 'gap'): void {
    // A turn that was never ended lasted at least until its last item began or ended.
    const last = item.kind === 'turn' && by === 'turn' ? undefined : this.lastTime;
    item.leftOpen = { by, at: last };
    this.open.delete(item);
  }
}
