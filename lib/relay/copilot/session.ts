import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import { TITLE_LENGTH } from '@/lib/model/session-title';
import { oneLine } from '@/lib/model/text';
import { AGENT_NAME, type Row, readRow } from '@/lib/records/copilot/row';
import { waitIn } from '@/lib/records/copilot/waits';
import { type RecordEvent, turnEvent } from '@/lib/records/record';
import { FolderWatch } from '../core/folder-watch';
import type { Hub } from '../core/hub';
import { JsonlFollower, sizeOf } from '../core/jsonl-follower';
import { watchProcess } from '../core/process-watch';
import { countLines } from '../core/session-summary';
import { Terminal } from '../core/terminal';
import { Title } from '../core/title';
import { describeFolder } from '../core/workspace';
import { AgentRow } from './agent-row';
import { detailsIn, readWorkspace } from './details';
import { Link } from './link';
import type { Lock } from './locks';
import { PLAN_FILE, Requests } from './requests';
import { Steering } from './steering';
import { Work } from './work';

const WORKSPACE_FILE = 'workspace.yaml';
/** Of a log that was written before we found it. Reading it holds up every other session. */
const MAX_EARLIER_BYTES = 16 * 2 ** 20;
const MAX_ENDED_SUB_AGENTS = 10;
/** A resumed session's first prompt can be a little older than its lock. */
const LOCK_LAG_MS = 1_000;

export interface Origin {
  id: string;
  profile: string;
  /** Copilot's own folder for the session. */
  folder: string;
  lock: Lock;
}

/** One conversation in one terminal, with its sub-agents. */
export class CopilotSession {
  readonly link = new Link(() => this.onLinkChange());
  private readonly requests: Requests;
  private readonly steering: Steering;
  private readonly title = new Title();
  private readonly work = new Work();
  private readonly main: AgentRow;
  private readonly subAgents = new Map<string, AgentRow>();
  private readonly log: JsonlFollower;
  private readonly stopWatching: () => void;
  private project = '';
  private isLive = false;

  constructor(
    private readonly hub: Hub,
    private readonly origin: Origin,
    private readonly onClose: () => void,
  ) {
    const { id, profile, folder, lock } = origin;
    const place = { sessionId: id, profile, sessionFolder: folder };
    this.requests = new Requests(hub.requests, this.link, {
      ...place,
      projectFolder: () => this.project,
    });
    const log = join(folder, 'events.jsonl');
    const offset = Math.max(0, sizeOf(log) - MAX_EARLIER_BYTES);
    this.log = new JsonlFollower(log, (row) => this.onRow(row), offset);
    this.main = new AgentRow(hub, { log, rootId: id });
    this.steering = new Steering(this.link, this.main);
    const watch = new FolderWatch(folder, (name) => this.onFile(name));
    const unwatch = watchProcess(lock.pid, () => this.close());
    this.stopWatching = () => {
      watch.close();
      unwatch();
      this.log.close();
    };

    this.log.read();
    this.readWorkspace();
    this.isLive = true;
    const handle = this.main.show();
    for (const agent of this.subAgents.values()) agent.show();
    handle.setHandlers({ work: this.work.read });
    void handle.setFolder(this.project);
    const terminal = Terminal.of(lock.pid, this.project);
    if (terminal) handle.setTerminal(terminal);
    this.requests.showAll();
  }

  private get agents(): AgentRow[] {
    return [...this.subAgents.values(), this.main];
  }

  private close(): void {
    this.log.read();
    this.stopWatching();
    this.requests.endAll();
    this.steering.queue.handBack();
    this.link.close();
    for (const agent of this.agents) {
      const end = turnEvent({ action: 'end', ending: 'interrupted' });
      if (agent.info?.state === 'running') agent.publish({ ...end, type: 'relay/interrupted' });
      this.hub.removeSession(agent.id);
    }
    this.onClose();
  }

  /** Without a name, any file may have changed. */
  private onFile(name: string | undefined): void {
    if (!existsSync(this.origin.lock.path)) this.close();
    else if (name === PLAN_FILE) this.requests.refresh();
    else if (!name || name === WORKSPACE_FILE) this.readWorkspace();
  }

  private readWorkspace(): void {
    const { cwd = '', name } = readWorkspace(join(this.origin.folder, WORKSPACE_FILE));
    this.project ||= cwd;
    if (name) this.title.name = name;
    this.main.describe({ title: this.title.text ?? (basename(this.project) || AGENT_NAME) });
  }

  private onLinkChange(): void {
    this.requests.refresh();
    this.steering.refresh();
  }

  private onRow(json: JsonRecord): void {
    const row = readRow(json);
    const { agentId, time = Date.now() } = row;
    // An earlier process wrote this row. What it left open died with it, and only its totals count.
    const isOld = !this.isLive && time < this.origin.lock.createdAt - LOCK_LAG_MS;
    const owner = agentId === undefined ? this.main : this.subAgent(agentId, row);
    if (owner === this.main) this.onMainRow(row);
    owner.describe(detailsIn(row) ?? {});
    for (const agent of this.agents) {
      for (const event of agent.translator.translate(json))
        this.onEvent(agent, row, isOld ? { ...event, steps: [] } : event);
    }
    if (!isOld) this.main.describe({ stillRunning: this.stillRunning() });
  }

  private onMainRow(row: Row): void {
    const { type, data } = row;
    this.steering.onRow(row);
    const prompt = type === 'user.message' && asString(data.content);
    if (prompt) {
      if (this.main.info?.state !== 'running') this.work.clear();
      this.title.onPrompt(prompt);
      this.main.describe({ title: this.title.text });
    }
    const context = type === 'session.context_changed' ? data : asRecord(data.context);
    this.project = asString(context.cwd) ?? this.project;
    // The branch is read again at each prompt and each answer, since a command may have changed it.
    const isAnswer = type === 'assistant.message' && asArray(data.toolRequests).length === 0;
    if (this.isLive && (context.cwd || prompt || isAnswer))
      void this.main.show().setFolder(this.project);
  }

  private onEvent(agent: AgentRow, row: Row, event: RecordEvent): void {
    const [step] = event.steps ?? [];
    if (step?.kind === 'request') {
      const wait = waitIn(row);
      if (wait) this.requests.add({ ...wait, sessionId: agent.id, askedAt: row.time });
      else this.requests.end(String(step.id), step.resolution);
      return;
    }
    this.work.note(event, this.project);
    if (event.changes)
      this.main.describe({ lines: countLines(event.changes, this.main.info?.lines) });
    agent.publish(event);
    this.work.turnId = this.main.info?.lastTurn;
  }

  private stillRunning(): string[] {
    const working = [...this.subAgents.values()].filter(({ info }) => info?.state === 'running');
    return [
      ...this.main.translator.calls.backgroundCommands,
      ...working.map(({ info }) => `Sub-agent ${info?.title}`),
    ];
  }

  private subAgent(agentId: string, { data }: Row): AgentRow {
    const known = this.subAgents.get(agentId);
    if (known) return known;
    // A sub-agent is idle only before its first turn.
    const ended = [...this.subAgents].filter(
      ([, { info }]) => info?.state !== 'running' && info?.state !== 'idle',
    );
    for (const [oldId, old] of ended.slice(0, -MAX_ENDED_SUB_AGENTS)) {
      this.subAgents.delete(oldId);
      this.hub.removeSession(old.id);
    }
    const agent = new AgentRow(this.hub, { log: this.log.path, rootId: this.origin.id, agentId });
    const title = asString(data.agentDescription ?? data.agentDisplayName) ?? 'Sub-agent';
    agent.describe({ title: oneLine(title, TITLE_LENGTH), ...describeFolder(this.project) });
    if (this.isLive) agent.show();
    this.subAgents.set(agentId, agent);
    return agent;
  }
}
