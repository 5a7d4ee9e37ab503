import { basename } from 'node:path';
import type { Resolution } from '@/lib/model/resolution';
import { REFUSED_FACT } from '@/lib/model/session';
import { readUserText } from '@/lib/records/claude-code/user-text';
import { describeCall } from '@/lib/records/describe-call';
import type { HookCall } from '../agent';
import type { Hub } from '../core/hub';
import { MAX_PROMPT } from '../core/session-summary';
import { Terminal } from '../core/terminal';
import type { TerminalVariables } from '../platform/terminal/address';
import { Conversation, type ConversationListener } from './conversation';
import { Dialogs } from './dialogs/dialogs';
import { AGENT_NAME, ASKING_EVENTS } from './hook-events';
import { type HookInput, type HookMessage, monotonicStart } from './hook-message';
import { backgroundTasks, turnEventOf } from './hook-reports';
import { openRequest } from './requests';
import { readStatus, type Status } from './status-file';
import { Steering } from './steering/steering';
import { SubAgents } from './sub-agents';
import { findTranscript } from './transcript';
import { STOPPED_AFTER_MS } from './turn';

/** A terminal's time of last input lags by up to 8 s. */
const KEY_LAG_MS = 10_000;

const FORM_RESULTS = new Map<unknown, Resolution>([
  ['accept', 'answered'],
  ['decline', 'declined'],
  ['cancel', 'cancelled'],
]);

export interface SessionOrigin {
  /** Claude Code's own id of the conversation. */
  sessionId: string;
  /** Absent where a process id means nothing here, as from inside a container. */
  pid?: number;
  profile: string;
  folder: string;
  isAttended: boolean;
  terminal?: TerminalVariables;
}

function isAtRest(status: Status | undefined): boolean {
  return status?.status === 'idle' || status?.status === 'shell';
}

/** One Claude Code process: the conversation that it has open, its sub-agents and its dialogs. */
export class ClaudeSession {
  sessionId: string;
  readonly dialogs: Dialogs;
  steering!: Steering;
  private main!: Conversation;
  private readonly subAgents: SubAgents;
  private terminal?: Terminal;
  private status?: Status;
  /** The last status that was no dialog's. */
  private wasAtRest = false;
  private backgroundTimer?: NodeJS.Timeout;

  private readonly listener: ConversationListener = {
    refresh: () => this.refresh(),
    onChanges: (changes) => this.main.details.onChanges(changes),
    onPhase: (conversation) => conversation === this.main && this.steering.review(),
    onTurnChange: (conversation, change) => {
      if (change.action === 'end') this.dialogs.onTurnEnd(conversation.id);
      if (conversation !== this.main) return;
      this.steering.onTurnChange(change);
      if (change.action === 'end') this.reviewBackgroundSoon();
    },
  };

  /** `idFor` gives a conversation its id on the hub. */
  constructor(
    private readonly hub: Hub,
    private readonly origin: SessionOrigin,
    private readonly idFor: (sessionId: string) => string,
  ) {
    this.sessionId = origin.sessionId;
    this.subAgents = new SubAgents(hub, this.listener);
    this.dialogs = new Dialogs(hub, {
      sessionId: () => this.main.id,
      refresh: () => this.refresh(),
      lastKeyAt: () => this.terminal?.lastInputAt(),
      screenKey: () => `status ${this.status?.statusUpdatedAt}`,
    });
    this.openConversation();
    const status = this.readStatus();
    // A turn from before the process began is one that the person came back to.
    this.main.resume(status?.startedAt ?? Infinity, status !== undefined && !isAtRest(status));
    this.refresh();
    if (status?.status === 'busy') this.main.turns.apply({ type: 'became-busy' });
  }

  /** The process has opened another conversation, by /clear or /resume. */
  switchTo(sessionId: string): void {
    if (sessionId === this.sessionId) return;
    const old = this.main;
    this.steering.close();
    this.sessionId = sessionId;
    this.openConversation();
    this.main.turns.setResting(isAtRest(this.status));
    this.subAgents.moveTo(this.main.id);
    // The person has left that conversation, so its last turn need not wait for them.
    old.handle.describe({ isUnattended: true });
    old.close();
  }

  onHook(message: HookMessage, hook: HookCall): void {
    const { input } = message;
    const { hook_event_name: event, agent_id: agentId } = input;
    if (agentId === undefined) this.locate(message);
    this.refresh();
    // A compaction stops sub-agents that it never started.
    const isStray = event === 'SubagentStop' && !this.subAgents.find(agentId);
    if (!ASKING_EVENTS.includes(event)) hook.reply();
    if (isStray) return;
    const conversation = this.conversationOf(input);
    conversation.details.onHook(input);
    if (ASKING_EVENTS.includes(event))
      openRequest(this.dialogs, conversation, { message, hook, project: this.projectOf(message) });
    const turnEvent = turnEventOf(input, monotonicStart(message), this.status !== undefined);
    if (turnEvent) conversation.turns.apply(turnEvent);
    this.onReport(conversation, input);
  }

  onCost(cost: number): void {
    this.main.details.onCost(cost);
    this.main.publishDetails();
  }

  /** Reads the transcripts and the status file now. */
  refresh(): void {
    for (const conversation of [this.main, ...this.subAgents.all()]) conversation.read();
    const status = this.readStatus();
    if (status) this.onStatus(status);
  }

  onStatus(status: Status): void {
    if (JSON.stringify(status) === JSON.stringify(this.status)) return;
    this.status = status;
    if (status.name && status.sessionId === this.sessionId) {
      this.main.details.onName(status.name, status.nameSource);
      this.main.publishDetails();
    }
    const lastKeyAt = this.terminal?.lastInputAt() ?? Infinity;
    const couldBeMenu = !this.main.isWorking || lastKeyAt > status.statusUpdatedAt - KEY_LAG_MS;
    this.dialogs.onScreen({ type: 'status', status, couldBeMenu });
    this.steering.review();
    if (status.status === 'waiting') return;

    const subAgents = this.subAgents.all();
    for (const { turns } of [this.main, ...subAgents]) turns.setResting(isAtRest(status));
    // A sub-agent in the background keeps the status `busy` too.
    if (this.wasAtRest && !isAtRest(status) && !subAgents.some(({ isWorking }) => isWorking))
      this.main.turns.apply({ type: 'became-busy' });
    this.wasAtRest = isAtRest(status);
    this.reviewBackgroundSoon();
  }

  close(): void {
    this.steering.close();
    this.subAgents.close();
    this.main.close();
    this.dialogs.close();
    clearTimeout(this.backgroundTimer);
  }

  private openConversation(): void {
    const { sessionId, hub, origin } = this;
    const id = this.idFor(sessionId);
    const session = { id, agent: AGENT_NAME, title: basename(origin.folder) };
    const main = new Conversation(
      hub,
      { ...session, isUnattended: !origin.isAttended },
      id,
      this.listener,
    );
    this.main = main;
    this.steering = new Steering(main.handle, {
      turn: () => main.turns.turn,
      hasDialog: () => ['menu', 'request'].includes(this.dialogs.screen.shows),
    });
    const path = findTranscript(origin.profile, sessionId);
    if (path) main.follow(path, this.origin.folder);
    void main.handle.setFolder(origin.folder);
    this.findTerminal(origin.terminal);
  }

  private findTerminal(variables?: TerminalVariables): void {
    const { pid, folder, isAttended } = this.origin;
    this.terminal = pid && isAttended ? Terminal.of(pid, folder, variables) : undefined;
    if (this.terminal) this.main.handle.setTerminal(this.terminal);
  }

  /** Follows a move into a worktree, a change of branch, and a pane that was moved or renamed. */
  private locate(message: HookMessage): void {
    const { transcript_path: path, hook_event_name: event } = message.input;
    if (path) this.main.follow(path, this.origin.folder);
    void this.main.handle.setFolder(this.projectOf(message));
    if (event === 'SessionStart' || event === 'UserPromptSubmit')
      this.findTerminal(message.terminal);
  }

  /** A `cd` moves a hook's `cwd`, and only a worktree moves the status file's. */
  private projectOf({ input, project }: HookMessage): string {
    return this.readStatus()?.cwd ?? project ?? input.cwd;
  }

  private conversationOf(input: HookInput): Conversation {
    const { agent_id: agentId } = input;
    if (agentId === undefined) return this.main;
    return this.subAgents.find(agentId) ?? this.subAgents.add(agentId, this.main.id, input);
  }

  private onReport({ handle, details }: Conversation, input: HookInput): void {
    switch (input.hook_event_name) {
      case 'UserPromptSubmit': {
        const said = readUserText(input.prompt ?? '');
        if (said.type !== 'prompt') return;
        details.onPrompt(said.text);
        this.steering.queue.onPrompt();
        // An empty value, unlike `undefined`, survives JSON. The extension removes the fact.
        const facts = { Mode: input.permission_mode, [REFUSED_FACT]: '' };
        handle.describe({ prompt: said.text.slice(0, MAX_PROMPT), facts });
        this.main.publishDetails();
        return;
      }
      case 'Stop':
        for (const { id, title } of backgroundTasks(input)) if (id) this.subAgents.name(id, title);
        return;
      case 'PermissionDenied': {
        const call = describeCall({
          label: input.tool_name,
          text: JSON.stringify(input.tool_input),
        });
        handle.describe({ facts: { [REFUSED_FACT]: `${call}: ${input.reason}` } });
        return;
      }
      case 'ElicitationResult':
        this.dialogs.onFormResult(input.mcp_server_name, FORM_RESULTS.get(input.action));
        return;
      case 'Notification':
        if (['permission_prompt', 'agent_needs_input'].includes(input.notification_type ?? ''))
          this.dialogs.onNotification(input.message);
    }
  }

  /** The status is `idle` for a moment between a task's end and the turn that the task starts. */
  private reviewBackgroundSoon(): void {
    clearTimeout(this.backgroundTimer);
    this.backgroundTimer = setTimeout(() => {
      const { status } = this.status ?? {};
      const isKnown = Boolean(this.hub.session(this.main.id)?.stillRunning?.length);
      if (this.main.turns.turn.phase !== 'resting') return;
      if (status === 'idle' && isKnown) this.main.handle.describe({ stillRunning: [] });
      if (status === 'shell' && !isKnown)
        this.main.handle.describe({ stillRunning: ['A command'] });
    }, STOPPED_AFTER_MS).unref();
  }

  private readStatus(): Status | undefined {
    const { pid, profile } = this.origin;
    return pid === undefined ? undefined : readStatus(profile, pid);
  }
}
