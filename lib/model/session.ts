/** `idle` has had no turn yet. `interrupted` was cut off by a restart of its server. */
export type SessionState =
  | 'idle'
  | 'paused'
  | 'starting'
  | 'running'
  | 'waiting'
  | 'retrying'
  | 'finished'
  | 'stopped'
  | 'failed'
  | 'interrupted';

/** How a turn can end. */
export type Ending = 'finished' | 'stopped' | 'failed' | 'interrupted';

export interface ToolCall {
  tool: string;
  /** What it acts on: a command, a path or an address. One line. */
  target?: string;
}

export interface Usage {
  input: number;
  output: number;
  /** In US dollars. */
  cost?: number;
}

/** Something that a person can tell a session to do right now. */
export interface Command {
  id: string;
  label: string;
  consequence?: string;
  /** Sends the message that the person typed. */
  takesText?: boolean;
  /** Starts the next turn of a session at rest. A turn that ended offers it as “Reply”. */
  isReply?: boolean;
  needsConfirmation?: boolean;
}

/** Brings a session's terminal to the front. Sent only where `Terminal.canFocus` is true. */
export const FOCUS_COMMAND = 'focus';

/** The label of the fact that names the last call that auto mode refused in this turn, and why. */
export const REFUSED_FACT = 'Refused by auto mode';

export interface CommandCall {
  commandId: string;
  /** The queued message that the command belongs to, if it is one of those. */
  messageId?: string;
  text?: string;
  /** The same for every retry of one gesture, for servers that can drop repeats. */
  attemptId: string;
}

export interface QueuedMessage {
  id: string;
  text: string;
  commands: Command[];
  /** The turn ended before the agent read it. */
  undelivered?: boolean;
}

export interface WorkflowRun {
  id: string;
  title: string;
  /** In plain English. */
  status: string;
  done: number;
  total: number;
}

/** Where a session's terminal is. */
export interface Terminal {
  /** In words: "tmux work:2 (api)". */
  place: string;
  /** We know the exact window, and can bring it to the front. */
  canFocus: boolean;
}

export interface Session {
  id: string;
  parentId?: string;
  title: string;
  project?: string;
  branch?: string;
  /** The program that runs it, where the connection's kind does not say: "Kilo", "Codex". */
  agent?: string;
  state: SessionState;
  /** Why it failed, or why it is retrying. */
  error?: string;
  /** What it is doing now, to follow "silent for 12 min, ": `in shell: npm test`. */
  activity?: string;
  /** The end of what the agent last said. */
  lastMessage?: string;
  /** The start of what the person last asked. */
  prompt?: string;
  /** The last few of this turn, oldest first. */
  recentCalls?: ToolCall[];
  usage?: Usage;
  model?: string;
  /** Tokens in the model's context, and the context's size where the server tells it. */
  context?: { used: number; size?: number };
  /** Lines that the whole session has added and removed. */
  lines?: { added: number; removed: number };
  /** When the latest turn began and ended, as the server tells. */
  turnStartedAt?: number;
  turnEndedAt?: number;
  /** Commands and sub-agents that go on in the background, one line each. */
  stillRunning?: string[];
  terminal?: Terminal;
  /** When the person was last known to be at the session's terminal. */
  attendedAt?: number;
  /** When it last changed, as far as the server tells. Orders the list. */
  updatedAt?: number;
  /** Its last sign of life. Absent when we are not listening, so silence would mean nothing. */
  heardAt?: number;
  /** The session in the server's own UI, or else that UI's front page. */
  url?: string;
  commands: Command[];
  queue?: QueuedMessage[];
  /** Whatever else is worth a line: mode, files changed, the last redirect's outcome. */
  facts?: { label: string; value: string }[];
  artifacts?: { title: string; url: string }[];
  workflowRuns?: WorkflowRun[];
}

/** What a server says of a session. A field that is absent keeps its value; an empty string clears it. */
export interface SessionInfo
  extends Partial<Omit<Session, 'state' | 'facts' | 'commands' | 'recentCalls'>> {
  /** Never `waiting`, which the requests decide. `not-running` keeps a known ending. */
  state?: Exclude<SessionState, 'waiting'> | 'not-running';
  /** What the server calls a session that has no `title`. It is shown only until a prompt is known. */
  placeholderTitle?: string;
  /** Changes whenever a turn ends, which reveals a turn that fell between two checks. */
  lastTurn?: string;
  /** A program runs it, not a person in a terminal. Its turn waits only while the session exists. */
  isUnattended?: boolean;
  /** For a server that tells it apart from the context's use. 0 if it is not known. */
  contextSize?: number;
  /** False if the driver's `work` cannot read this session's turns. */
  recordsWork?: boolean;
  /** By label. Merged with those known; `undefined` removes one. */
  facts?: Record<string, string | undefined>;
}

export interface SessionRef {
  connectionId: string;
  sessionId: string;
}

const ACTIVE: ReadonlySet<SessionState> = new Set(['starting', 'running', 'waiting', 'retrying']);

export function isActive(state: SessionState): boolean {
  return ACTIVE.has(state);
}

/** Whether a turn that ended so gets a card. Whoever stopped or paused a session knows that it ended. */
export function isAnnounced(
  state: SessionState | SessionInfo['state'],
): state is 'finished' | 'failed' | 'interrupted' {
  return state === 'finished' || state === 'failed' || state === 'interrupted';
}
