import { basename, join } from 'node:path';
import type { Step } from '@/lib/model/decoder';
import { asArray, asRecord, asString } from '@/lib/model/json';
import type { Ending, SessionInfo } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import type { HookCall } from '../agent';
import type { AgentEvent, Hub } from '../core/hub';
import { branchOf, describeFolder, TITLE_LENGTH, TMUX_WINDOW_FORMAT } from '../core/workspace';
import { outputOf } from '../platform/programs';
import { Activity } from './activity';
import { Dialogs } from './dialogs';
import { ASKING_EVENTS, TURN_END_EVENTS } from './hook-events';
import type { HookInput, HookMessage } from './hook-message';
import { isAsking, isRunning, lastKeyTime, readStatus, type Status } from './status-file';
import { ToolCalls } from './tool-calls';
import { findTranscript, firstPrompt, transcriptPath } from './transcript';

const AGENT = 'Claude Code';
const MAX_ENDED_SUB_AGENTS = 10;
/** After Esc no event comes. A `Stop` or `StopFailure` would have come within this time. */
const STOPPED_AFTER_MS = 1_000;

export interface SessionOrigin {
  sessionId: string;
  pid?: number;
  folder: string;
  statusFolder: string;
}

type Description = Omit<AgentEvent, 'type'>;

/** One conversation in one terminal, with its sub-agents. */
export class ClaudeSession {
  private readonly dialogs: Dialogs;
  /** By the relay's id of the session or sub-agent. */
  private readonly activities = new Map<string, Activity>();
  /** The open turns, by the relay's id of the session or sub-agent. */
  private readonly turns = new Map<string, { id: string; startedAt: number }>();
  private readonly subAgentIds = new Set<string>();
  private status?: Status;
  private hasTitle: boolean;
  private isLocated = false;
  /** Until a hook has told of a turn, the status file gives the state. */
  private hasTurns = false;

  constructor(
    private readonly hub: Hub,
    readonly id: string,
    private readonly origin: SessionOrigin,
  ) {
    const { folder, pid } = origin;
    this.dialogs = new Dialogs(hub, {
      sessionId: id,
      folder,
      status: () => this.readStatus(),
      lastKeyTime: () => pid && lastKeyTime(pid),
    });
    // A session that is resumed, or older than this relay, has a transcript already.
    const path = findTranscript(join(origin.statusFolder, '../projects'), origin.sessionId);
    const prompt = path && firstPrompt(path);
    this.hasTitle = Boolean(prompt);
    const title = prompt ? oneLine(prompt, TITLE_LENGTH) : basename(folder);
    hub.addSession({ id, agent: AGENT, title, ...describeFolder(folder) });
    if (path) this.activityOf(id, path).read();
    void this.locate();
  }

  isGone(): boolean {
    return this.origin.pid !== undefined && !isRunning(this.origin.pid);
  }

  onHook(message: HookMessage, call: HookCall): void {
    const { input } = message;
    // A sub-agent that is first heard of as it stops is not worth a row.
    if (
      input.hook_event_name === 'SubagentStop' &&
      !this.subAgentIds.has(`${this.id}/${input.agent_id}`)
    ) {
      call.reply();
      return;
    }
    const sessionId = this.sessionIdOf(input);
    if (!this.isLocated || input.hook_event_name === 'UserPromptSubmit') void this.locate(message);
    this.isLocated = true;
    const { transcript_path: path, agent_id: agentId } = input;
    const activity = this.activityOf(sessionId, path && transcriptPath(path, agentId));
    activity.catchUp();
    if (ASKING_EVENTS.includes(input.hook_event_name)) {
      const toolCall = input.tool_name === undefined ? undefined : activity.calls.asking(input);
      const request = this.dialogs.open(sessionId, message, call, toolCall?.id);
      if (toolCall) toolCall.request = { id: request.id, kind: request.kind };
      return;
    }
    call.reply();
    const source = { type: input.hook_event_name, raw: input, time: Date.now() };
    const publish = (): void =>
      this.hub.publish(sessionId, { ...this.describe(sessionId, message), ...source });
    if (TURN_END_EVENTS.includes(input.hook_event_name)) activity.afterTranscript(publish);
    else publish();
  }

  onStatus(status: Status): void {
    const { name, nameSource } = status;
    if (name && nameSource !== 'derived' && name !== this.status?.name) {
      this.hasTitle = true;
      this.hub.describe(this.id, { title: name });
    }
    if (status.statusUpdatedAt !== this.status?.statusUpdatedAt) {
      const isBusy = status.status === 'busy' || isAsking(status);
      if (!this.hasTurns) this.hub.describe(this.id, { state: isBusy ? 'running' : 'idle' });
      this.dialogs.reviewSoon();
    }
    this.status = status;
  }

  /** Notices what no event announces. */
  review(): void {
    for (const sessionId of this.turns.keys()) this.activities.get(sessionId)?.read();
    this.dialogs.review(this.status);
    const { status, statusUpdatedAt: since = 0 } = this.status ?? {};
    if (status !== 'idle' || Date.now() - since < STOPPED_AFTER_MS) return;
    for (const [sessionId, { startedAt }] of this.turns) {
      if (startedAt < since) this.stopTurn(sessionId);
    }
  }

  close(): void {
    for (const sessionId of [...this.subAgentIds, this.id]) this.remove(sessionId);
    this.dialogs.closeAll();
  }

  private remove(sessionId: string): void {
    this.activities.get(sessionId)?.close();
    this.activities.delete(sessionId);
    this.subAgentIds.delete(sessionId);
    this.stopTurn(sessionId);
    this.hub.removeSession(sessionId);
  }

  private activityOf(sessionId: string, path?: string): Activity {
    const activity =
      this.activities.get(sessionId) ??
      new Activity(
        path,
        this.id,
        new ToolCalls((requestId, resolution) => this.dialogs.confirm(requestId, resolution)),
        (event) => this.hub.publish(sessionId, event),
      );
    this.activities.set(sessionId, activity);
    return activity;
  }

  private readStatus(): Status | undefined {
    const { pid, statusFolder } = this.origin;
    return pid === undefined ? undefined : readStatus(statusFolder, pid);
  }

  /** A sub-agent's events carry its parent's session id. It gets a session of its own here. */
  private sessionIdOf({ agent_id: agentId, agent_type: type }: HookInput): string {
    if (agentId === undefined) return this.id;
    const id = `${this.id}/${agentId}`;
    if (!this.subAgentIds.has(id)) {
      const folder = describeFolder(this.origin.folder);
      this.hub.addSession({
        id,
        parentId: this.id,
        agent: AGENT,
        title: type || 'Sub-agent',
        ...folder,
      });
      const ended = [...this.subAgentIds].filter((other) => !this.turns.has(other));
      for (const old of ended.slice(0, -MAX_ENDED_SUB_AGENTS)) this.remove(old);
      this.subAgentIds.add(id);
    }
    return id;
  }

  private async locate(message?: HookMessage): Promise<void> {
    const tmux = message?.tmux;
    const [branch, window] = await Promise.all([
      branchOf(message?.input.cwd ?? this.origin.folder),
      tmux &&
        outputOf('tmux', ['-S', tmux.socket, 'display', '-p', '-t', tmux.pane, TMUX_WINDOW_FORMAT]),
    ]);
    this.hub.describe(this.id, { branch, facts: window ? { 'tmux window': window } : {} });
  }

  private describe(sessionId: string, { input, startedAt }: HookMessage): Description {
    switch (input.hook_event_name) {
      case 'SessionStart':
        return { family: 'state', summary: 'Session started' };
      case 'UserPromptSubmit':
        return this.describePrompt(input, this.startTurn(sessionId, startedAt, input.prompt_id));
      case 'SubagentStart': {
        const steps = this.startTurn(sessionId, startedAt);
        return { family: 'run', summary: 'Sub-agent started', steps };
      }
      case 'Stop':
      case 'SubagentStop':
        return this.describeStop(sessionId, input, startedAt);
      case 'StopFailure': {
        const error = asString(input.last_assistant_message) ?? asString(input.error);
        const steps = [{ ...this.endTurn(sessionId, 'failed', input.prompt_id), output: error }];
        return { family: 'run', summary: `Turn failed: ${error}`, steps };
      }
      case 'ElicitationResult':
        this.dialogs.onFormResult(input);
        return { family: 'request', summary: `Form answered in the terminal: ${input.action}` };
      default:
        return { family: 'custom', summary: input.hook_event_name, flaw: 'unknown-type' };
    }
  }

  private describePrompt(input: HookInput, steps: Step[]): Description {
    const text = asString(input.prompt) ?? '';
    // Claude Code tells itself of a finished background task by a prompt.
    if (text.startsWith('<task-notification>')) {
      return { family: 'run', summary: 'A background task ended', steps };
    }
    const session: SessionInfo = { facts: { Mode: input.permission_mode } };
    if (!this.hasTitle) session.title = oneLine(text, TITLE_LENGTH);
    this.hasTitle = true;
    steps.push({ kind: 'message', id: crypto.randomUUID(), action: 'whole', label: 'user', text });
    return { family: 'text', summary: text, steps, session };
  }

  private describeStop(sessionId: string, input: HookInput, time: number): Description {
    const text = asString(input.last_assistant_message)?.trim();
    const steps = this.activityOf(sessionId).lastMessage(text, time);
    steps.push(this.endTurn(sessionId, 'finished', input.prompt_id));

    const tasks = asArray(input.background_tasks).map(asRecord);
    const others: string[] = [];
    for (const task of tasks.filter(({ status }) => status === 'running')) {
      const title = asString(task.description);
      if (task.type !== 'subagent') others.push(title ?? 'A task');
      else if (title) this.hub.describe(`${this.id}/${task.id}`, { title });
    }
    // An empty value, unlike `undefined`, survives JSON. The extension removes the fact.
    const facts = { 'Still running': others.join(', ') };
    return { family: 'run', summary: `Turn finished: ${text ?? ''}`, steps, session: { facts } };
  }

  /** A prompt that is typed during a turn joins that turn. */
  private startTurn(sessionId: string, startedAt: number, promptId?: string): Step[] {
    this.hasTurns ||= sessionId === this.id;
    const isOpen = this.turns.has(sessionId);
    const id = this.turns.get(sessionId)?.id ?? promptId ?? crypto.randomUUID();
    this.turns.set(sessionId, { id, startedAt });
    return isOpen ? [] : [{ kind: 'turn', id, action: 'start' }];
  }

  /** A turn is named for its prompt, so that a relay that missed its start can still end it. */
  private endTurn(sessionId: string, ending: Ending, promptId?: string): Step {
    const id = this.turns.get(sessionId)?.id ?? promptId ?? crypto.randomUUID();
    this.hasTurns ||= sessionId === this.id;
    this.turns.delete(sessionId);
    this.dialogs.onTurnEnd(sessionId);
    return { kind: 'turn', id, action: 'end', ending };
  }

  private stopTurn(sessionId: string): void {
    // Its own `Stop` may be waiting for the transcript.
    this.activities.get(sessionId)?.catchUp();
    if (!this.turns.has(sessionId)) return;
    const steps = [this.endTurn(sessionId, 'stopped')];
    this.hub.publish(sessionId, {
      type: 'relay/stopped',
      family: 'run',
      summary: 'Turn stopped',
      steps,
    });
  }
}
