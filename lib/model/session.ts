export type SessionState =
  | 'starting'
  | 'running'
  | 'waiting'
  | 'retrying'
  | 'finished'
  | 'stopped'
  | 'failed'
  | 'interrupted';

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
  needsConfirmation?: boolean;
}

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
}

export interface WorkflowRun {
  id: string;
  title: string;
  /** In plain English. */
  status: string;
  done: number;
  total: number;
}

export interface Session {
  id: string;
  parentId?: string;
  title: string;
  project?: string;
  branch?: string;
  state: SessionState;
  /** What it is doing now, to follow "silent for 12 min, ": `in shell: npm test`. */
  activity?: string;
  /** The end of what the agent last said. */
  lastMessage?: string;
  usage?: Usage;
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

export interface SessionRef {
  connectionId: string;
  sessionId: string;
}

const ACTIVE: ReadonlySet<SessionState> = new Set(['starting', 'running', 'waiting', 'retrying']);

export function isActive(state: SessionState): boolean {
  return ACTIVE.has(state);
}
