import type { AgentRequest, Choice, FileChange } from '@/lib/model/request';

/** One thing that a yes would do. */
export type Action =
  | FileChange
  /** With `isInput`, the command is typed into a program that already runs. */
  | { type: 'run'; command: string; folder?: string; isInput?: boolean }
  /** A write for which there is no diff, because the file's present text is not known. */
  | { type: 'write'; path: string; content?: string }
  | { type: 'read'; path: string }
  | { type: 'fetch'; url: string }
  /** `purpose` is what a tool of the agent's own does, where its name would not tell. */
  | { type: 'tool'; name: string; server?: string; purpose?: string; input?: unknown };

/** What only the agent's own machine knows. Both take a path that may be relative to the project. */
export interface Disk {
  /** The absolute path, with every link followed. */
  realPath(path: string): string;
  exists(path: string): boolean;
}

export interface Workspace {
  /** The project's folder, where the server names it. */
  folder?: string;
  disk?: Disk;
}

type Content<Each> = Each extends unknown ? Omit<Each, 'id' | 'sessionId' | 'choices'> : never;

/** What a request shows. Its backend adds the ids and the choices. */
export type CardContent = Content<AgentRequest>;

/** A card with its choices, before it has its ids. */
export type Offer = CardContent & { choices: Choice[] };
