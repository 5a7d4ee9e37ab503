import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import { parseJson } from '@/lib/model/text';
import type { RelaySession } from '@/lib/protocol/relay';
import { ClaudeTranslator } from '@/lib/records/claude-code/translator';
import { isTurnEvent, type RecordEvent, turnEvent } from '@/lib/records/record';
import type { Hub, RecordHandlers } from '../core/hub';
import { readRecordPage } from '../core/record-pages';
import { SessionHandle } from '../core/session-handle';
import { changedFields, summarize } from '../core/session-summary';
import { type Details, SessionDetails } from './details';
import { ToolCalls } from './dialogs/tool-calls';
import { Transcript } from './transcript';
import type { Turn, TurnChange } from './turn';
import { TurnRunner } from './turn-runner';
import { readWork } from './work';

export interface ConversationListener {
  /** Reads the session's status file and transcripts now. */
  refresh(): void;
  onTurnChange(conversation: Conversation, change: TurnChange): void;
  onPhase(conversation: Conversation): void;
  onChanges(changes: FileChange[]): void;
}

/** The hub keeps these after the session has closed, so they hold nothing but paths. */
function recordHandlers(path: string, rootId: string, project: string): RecordHandlers {
  return {
    history: (range) => readRecordPage(path, new ClaudeTranslator(rootId), range),
    work: (turnId) => readWork(path, turnId, project),
  };
}

/** Whether a row says that no `Stop` hook sent the model back to work. */
function letsStop({ subtype, hookErrors, hookAdditionalContext }: JsonRecord): boolean {
  const objections = [...asArray(hookErrors), ...asArray(hookAdditionalContext)];
  return subtype === 'stop_hook_summary' && objections.length === 0;
}

/** The main agent of a session, or one sub-agent: its row, its turns and its transcript. */
export class Conversation {
  readonly handle: SessionHandle;
  readonly calls = new ToolCalls();
  readonly details = new SessionDetails();
  readonly turns = new TurnRunner({
    beforeTick: () => this.listener.refresh(),
    onChange: (change) => this.onTurnChange(change),
    onPhase: (turn, before) => this.onPhase(turn, before),
  });
  private readonly translator: ClaudeTranslator;
  private readonly isSubAgent: boolean;
  private transcript?: Transcript;
  private published: Details = {};
  /** What the transcript's earlier rows say, and the turn that they leave open. */
  private past: { session: RelaySession; openTurn?: string };
  private stateAtRest: RelaySession['state'] = 'idle';

  /** `rootId` is the session that this agent's own sub-agents are listed under. */
  constructor(
    hub: Hub,
    session: RelaySession,
    private readonly rootId: string,
    private readonly listener: ConversationListener,
  ) {
    this.handle = new SessionHandle(hub, session);
    this.translator = new ClaudeTranslator(rootId);
    this.isSubAgent = session.id !== rootId;
    this.past = { session: { id: session.id } };
  }

  get id(): string {
    return this.handle.id;
  }

  get isWorking(): boolean {
    return 'id' in this.turns.turn;
  }

  /** Follows the transcript at `path`, from its present end. */
  follow(path: string, project: string): void {
    if (path === this.transcript?.path) return;
    this.handle.setHandlers(recordHandlers(path, this.rootId, project));
    if (this.transcript) {
      this.transcript.moveTo(path);
      return;
    }
    this.transcript = new Transcript(path, (row, isPast) => this.onRow(row, isPast));
    if (this.transcript.isWhole) this.details.startAtZero();
    this.transcript.catchUp();
    this.publishDetails();
  }

  /** Takes up the turn that was under way, or had ended, before this relay knew of the session. */
  resume(since: number, isWorking: boolean): void {
    const { openTurn, session } = this.past;
    const { id: _, activity, ...earlier } = session;
    if (openTurn && isWorking) {
      this.turns.apply({ type: 'start', id: openTurn });
      this.handle.describe({ ...earlier, activity });
    } else if (!openTurn && earlier.lastTurn && (earlier.turnEndedAt ?? 0) >= since) {
      this.stateAtRest = earlier.state;
      this.handle.describe(earlier);
    }
  }

  read(): void {
    this.transcript?.read();
  }

  publishDetails(): void {
    const change = this.changedDetails();
    if (change) this.handle.describe(change);
  }

  close(): void {
    this.read();
    this.turns.apply({ type: 'close' });
    this.transcript?.close();
    this.handle.remove();
  }

  private changedDetails(): Details | undefined {
    const before = this.published;
    this.published = { ...this.details.current, ...(this.isSubAgent && { title: undefined }) };
    return changedFields(before, this.published);
  }

  private onRow(row: JsonRecord, isPast: boolean): void {
    const events = this.translator.translate(row);
    this.details.onRow(row, events);
    const startedId = row.type === 'call-started' && asString(row.toolUseId);
    if (startedId) this.calls.onStart(startedId, row.name, row.input);
    for (const event of events) {
      if (event.changes) this.listener.onChanges(event.changes);
      if (isPast) this.onPastEvent(event);
      else this.onEvent(event);
      this.trackCall(event);
    }
    if (isPast) return;
    // While a teammate works, the status stays `busy` and the row for the turn's end is put off.
    if (this.turns.turn.phase === 'stopping' && letsStop(row))
      this.turns.apply({ type: 'recorded', end: { ending: 'finished' } });
    this.publishDetails();
  }

  private onPastEvent(event: RecordEvent): void {
    const [step] = event.steps ?? [];
    this.past.session = summarize(this.past.session, event.time ?? 0, event.steps);
    if (isTurnEvent(event)) this.past.openTurn = step?.action === 'start' ? step.id : undefined;
  }

  private onEvent(event: RecordEvent): void {
    const { id, kind, action, ending = 'finished', output: error } = event.steps?.[0] ?? {};
    if (kind === 'turn') {
      if (action === 'end') this.turns.apply({ type: 'recorded', id, end: { ending, error } });
      else if (id) this.turns.apply({ type: 'start', id });
      return;
    }
    // A sub-agent can be sent back to work, which no hook announces.
    if (this.isSubAgent && event.type === 'tool_use' && id && this.turns.turn.phase === 'resting')
      this.turns.apply({ type: 'start', id });
    const usage = this.details.hasTotals ? event.usage : undefined;
    this.handle.publish({ ...event, usage, session: this.changedDetails() });
  }

  private trackCall({ type, steps, time = Date.now() }: RecordEvent): void {
    const [step] = steps ?? [];
    if (!step?.id) return;
    if (type === 'tool_result') this.calls.onResult(step.id, time, step);
    if (type === 'tool_use')
      this.calls.onUse(step.id, step.label, asRecord(parseJson(step.text ?? '')));
  }

  private onTurnChange(change: TurnChange): void {
    const { id, action } = change;
    if (change.action === 'start') {
      const session = { stillRunning: [] };
      this.handle.publish({ type: 'turn-start', ...turnEvent({ id, action }), session });
    } else {
      const { ending, error: output, lastMessage, stillRunning } = change;
      const session = {
        ...(lastMessage && { lastMessage }),
        ...(stillRunning && { stillRunning }),
      };
      this.stateAtRest = ending;
      this.calls.onTurnEnd();
      this.handle.publish({
        type: 'turn-end',
        ...turnEvent({ id, action, ending, output }),
        session,
      });
    }
    this.listener.onTurnChange(this, change);
  }

  private onPhase(turn: Turn, before: Turn): void {
    if (turn.phase === 'busy') this.handle.describe({ state: 'running' });
    if (before.phase === 'busy' && turn.phase === 'resting')
      this.handle.describe({ state: this.stateAtRest });
    this.listener.onPhase(this);
  }
}
