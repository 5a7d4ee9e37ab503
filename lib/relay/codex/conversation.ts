import { basename } from 'node:path';
import type { JsonRecord } from '@/lib/model/json';
import { oneLine } from '@/lib/model/text';
import type { RelaySession } from '@/lib/protocol/relay';
import { textOf } from '@/lib/records/codex/items';
import { readQuestionReply } from '@/lib/records/codex/question-reply';
import { CodexTranslator } from '@/lib/records/codex/translator';
import type { RecordEvent } from '@/lib/records/record';
import type { Hub, SessionHandlers } from '../core/hub';
import { JsonlFollower } from '../core/jsonl-follower';
import { readRecordPage } from '../core/record-pages';
import { SessionHandle } from '../core/session-handle';
import { summarize } from '../core/session-summary';
import { Title } from '../core/title';
import type { Dismissals } from './dismissals';
import { eventOfFact } from './events';
import { type Responder, ThreadRequests } from './requests';
import { joinTotals, readTotals, type Totals, withRow } from './rollout/totals';
import { readWork } from './rollout/work';
import { IMPLEMENT_PLAN, NO_ASKS } from './state/asks';
import type { Fact } from './state/fact';
import { queueOf } from './state/outbox';
import { NEW_THREAD, sessionStateOf, step, type ThreadState } from './state/thread-state';
import { leftRunning, openTurnId } from './state/turns';

type Row = Omit<RelaySession, 'id'>;

/** One `CODEX_HOME`, and what its threads share. */
export interface Profile {
  hub: Hub;
  folder: string;
  dismissals: Dismissals;
}

export interface ConversationInfo {
  id: string;
  parentId?: string;
  folder: string;
  name?: string;
  firstPrompt?: string;
  model?: string;
  isUnattended?: boolean;
}

/** The hub keeps these after the thread has closed, so they hold nothing but paths. */
function recordHandlers(profile: string, path: string, project: string): SessionHandlers {
  return {
    history: (range) => readRecordPage(path, new CodexTranslator(), range),
    work: (turnId) => readWork({ profile, path, project }, turnId),
  };
}

/** One thread as browsers see it, whether the daemon or only its rollout tells of it. */
export class Conversation {
  readonly handle: SessionHandle;
  readonly title = new Title();
  state: ThreadState = NEW_THREAD;
  /** Called for each fact that is news. */
  onNews?: (fact: Fact) => void;
  private readonly requests: ThreadRequests;
  private totals: Totals;
  private follower?: JsonlFollower;

  constructor(
    private readonly profile: Profile,
    private readonly info: ConversationInfo,
    responder?: Responder,
  ) {
    const { id, parentId, folder, model, isUnattended } = info;
    this.title.name = info.name;
    this.totals = { folder, model };
    if (info.firstPrompt) this.title.onPrompt(info.firstPrompt);
    const session = { id, parentId, isUnattended, agent: 'Codex', ...this.row() };
    this.handle = new SessionHandle(profile.hub, session);
    this.requests = new ThreadRequests(profile.hub.requests, {
      ...{ id, responder, dismissals: profile.dismissals },
      ...{ isSubAgent: Boolean(parentId), isUnattended: Boolean(isUnattended) },
      folder: () => this.folder,
      onAnswered: (key) => this.apply({ type: 'answered', key }),
    });
    this.locate();
  }

  get folder(): string {
    return this.totals.folder ?? this.info.folder;
  }

  apply(fact: Fact): void {
    const { state, news, effects } = step(this.state, fact);
    this.state = state;
    for (const one of news) this.note(one);
    // What is left running must be known by the time that a browser hears of the turn's end.
    this.handle.update(this.row());
    for (const event of news.map(eventOfFact)) if (event) this.handle.publish(event);
    for (const effect of effects) this.requests.apply(effect);
    this.describeState();
    if (news.some(({ type }) => type === 'turn-started' || type === 'turn-ended')) this.locate();
    for (const one of news) this.onNews?.(one);
  }

  /**
   * Takes in what happened before the relay knew the thread, without telling it as news. A person
   * who has just resumed the thread has dealt with its past, so nothing of that waits for them.
   */
  recall(facts: Fact[], { isResumed }: { isResumed: boolean }): void {
    const { id } = this.info;
    const known = new Set(this.state.asks.open.map(({ key }) => key));
    let past: RelaySession = { id };
    for (const fact of facts) {
      const { state, news, effects } = step(this.state, fact);
      this.state = state;
      for (const one of news) {
        const { time = 0, steps } = eventOfFact(one) ?? {};
        past = summarize(past, time, steps);
        this.note(one);
      }
      for (const effect of effects) if (effect.type === 'revise') this.requests.apply(effect);
    }
    if (isResumed && !openTurnId(this.state.turns)) {
      this.state = { ...this.state, turns: { ...this.state.turns, ending: 'idle' }, asks: NO_ASKS };
      past = { id, prompt: past.prompt, lastMessage: past.lastMessage };
    }
    this.handle.update({ ...past, ...this.row(), state: sessionStateOf(this.state) });
    for (const ask of this.state.asks.open)
      if (!known.has(ask.key)) this.requests.apply({ type: 'open', ask });
  }

  rename(name: string | undefined): void {
    this.title.name = name;
    this.handle.update(this.row());
  }

  /** Reads the thread's totals from its rollout, and gives `onRow` each row from `offset` on. */
  follow(
    path: string,
    offset: number,
    onRow: (row: JsonRecord, events: RecordEvent[]) => void,
  ): void {
    const translator = new CodexTranslator();
    let later: Totals = {};
    // Until the earlier rows are read, a count of lines would be too small.
    let earlier: Totals | undefined;
    const update = (): void => {
      const known = earlier ? joinTotals(earlier, later) : { ...later, lines: undefined };
      this.totals = { ...this.totals, ...known };
      this.handle.update(this.row());
    };
    this.handle.setHandlers(recordHandlers(this.profile.folder, path, this.folder));
    this.follower = new JsonlFollower(
      path,
      (row) => {
        later = withRow(later, row);
        const events = translator.translate(row);
        for (const event of events) if (event.usage) this.handle.publish(event);
        onRow(row, events);
        update();
      },
      offset,
    );
    this.follower.read();
    readTotals(path, offset).then((totals) => {
      earlier = totals;
      update();
    }, console.error);
  }

  /** Ends the turn that is under way, since nothing more will be heard of it. */
  close(): void {
    this.follower?.read();
    this.follower?.close();
    for (const { key } of this.state.asks.open)
      this.requests.apply({ type: 'close', key, resolution: 'withdrawn' });
    const turnId = openTurnId(this.state.turns);
    if (turnId) this.apply({ type: 'turn-ended', turnId, at: Date.now(), ending: 'interrupted' });
    this.handle.remove();
  }

  private note(fact: Fact): void {
    if (fact.type !== 'item' || fact.item.type !== 'userMessage') return;
    const text = textOf(fact.item.content);
    if (text !== IMPLEMENT_PLAN && !readQuestionReply(text)) this.title.onPrompt(text);
  }

  private row(): Row {
    const { folder: _, ...totals } = this.totals;
    const stillRunning = leftRunning(this.state.turns).map(({ command }) => oneLine(command ?? ''));
    const title = this.title.text || basename(this.folder) || 'Codex';
    return { ...totals, title, stillRunning, queue: queueOf(this.state.outbox) };
  }

  /** A turn's steps set the state. This covers the time around them, and turns of mere upkeep. */
  private describeState(): void {
    const state = sessionStateOf(this.state);
    const isRetrying = this.profile.hub.session(this.info.id)?.state === 'retrying';
    if (!isRetrying || state !== 'running') this.handle.update({ state });
  }

  private locate(): void {
    if (this.folder) void this.handle.setFolder(this.folder);
  }
}
