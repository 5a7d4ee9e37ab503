import type { DriverContext, PostReply } from '@/lib/engine/driver';
import type { AgentRequest } from '@/lib/model/request';
import { isActive, type SessionInfo } from '@/lib/model/session';
import { base64Url } from '../../http';
import { type Api, type Folder, sessionPath } from '../api';
import { wireOf } from '../cards/ask';
import type { Call } from '../events/calls';
import { KILO } from '../kilo';
import { portLabel } from '../ports/port-list';
import { OPENCODE, type Program } from '../program';

const MAX_SAVED = 100;

/** A session that this process was seen to run. */
export interface Run extends Folder {
  /** The reply under way: null if there is none, undefined if we cannot know. */
  openMessageId?: string | null;
  /** Its calls. If `heardFromStart`, the stream would have told us of any request that one waits on. */
  calls: Map<string, Call & { heardFromStart?: boolean }>;
  /** The id of the user's last message, unless the stream may have missed a later one. */
  turnId?: string;
}

/** A folder in which something may run, and which each check therefore reads. */
export interface ActiveFolder extends Folder {
  /** Counts its events, so that a read can tell whether one overtook it. */
  events: number;
  /** The permissions that stopped turns left listed on the server. Undefined until they are read. */
  abandoned?: { sessionId: string; name?: string }[];
  /** A session that may wait on a request that the server cannot list. */
  unlistedIn?: string;
}

export interface Listed {
  directory: string;
  info: SessionInfo & { id: string };
}

export interface SavedTerminal {
  directory?: string;
  isKilo: boolean;
  folders: ActiveFolder[];
  runs: [sessionId: string, folder: Folder][];
  heardUpdates: [sessionId: string, updatedAt: number][];
}

export function folderKey({ apiVersion, directory }: Folder): string {
  return `${apiVersion} ${directory}`;
}

/** What we know of one OpenCode process, beyond its sessions and requests. */
export class Terminal {
  /** It answered, and has not been found closed since. */
  isOpen = false;
  program: Program;
  /** The folder that it was started in. */
  directory?: string;
  /** When it must be read again at the latest, in epoch milliseconds. */
  dueAt = 0;
  readonly runs = new Map<string, Run>();
  readonly folders = new Map<string, ActiveFolder>();
  /** Each session's last change that the stream told of. Any other happened unheard. */
  readonly heardUpdates: Map<string, number>;
  /** By id, from its last list. */
  listed = new Map<string, Listed>();

  constructor(
    readonly context: DriverContext,
    readonly api: Api,
    /** All of the connection's terminals, this one too. */
    readonly peers: Terminal[],
    saved?: SavedTerminal,
  ) {
    this.program = saved?.isKilo ? KILO : OPENCODE;
    this.directory = saved?.directory;
    this.heardUpdates = new Map(saved?.heardUpdates);
    for (const [id, folder] of saved?.runs ?? []) this.track(id, folder);
    for (const folder of saved?.folders ?? []) this.folders.set(folderKey(folder), folder);
  }

  get streamKey(): string {
    return `${this.api.user} ${this.api.url}`;
  }

  get isLive(): boolean {
    return this.context.isLive(this.streamKey);
  }

  post(sessionId: string, path: string, body: object): Promise<PostReply> {
    return this.context.post({ sessionId, url: this.api.url + path, body, via: this.api.client });
  }

  track(sessionId: string, { apiVersion, directory }: Folder): Run {
    const run = this.runs.get(sessionId) ?? { calls: new Map() };
    const placed = Object.assign(run, { apiVersion, directory });
    for (const peer of this.peers) peer.runs.delete(sessionId);
    this.runs.set(sessionId, placed);
    return placed;
  }

  activate({ apiVersion, directory }: Folder): ActiveFolder {
    const folder = { apiVersion, directory, events: 0 };
    const key = folderKey(folder);
    const known = this.folders.get(key) ?? folder;
    this.folders.set(key, known);
    return known;
  }

  isRunning(sessionId: string): boolean {
    return isActive(this.context.session(sessionId)?.state ?? 'idle');
  }

  /** What a session's row says of the process that runs it. */
  labelsOf(sessionId: string, directory: string): SessionInfo {
    const { agent, servesSessionPages } = this.program;
    const page = `${this.api.url}/${base64Url(directory)}${sessionPath(sessionId)}`;
    return {
      agent,
      url: servesSessionPages ? page : undefined,
      facts: this.peers.length > 1 ? { Terminal: portLabel(this.api.url) } : {},
    };
  }

  /** A request that could not be read or saved whole has no `wire`. */
  folderOf(request: AgentRequest): Folder | undefined {
    if (!request.wire) return this.runs.get(request.sessionId);
    return wireOf(request).server === this.api.url ? wireOf(request) : undefined;
  }

  /** After a gap in the stream, only a read can tell where each turn stands. */
  onStreamOpen(): void {
    this.dueAt = 0;
    for (const run of this.runs.values())
      Object.assign(run, { openMessageId: undefined, turnId: undefined, calls: new Map() });
  }

  forgetUnlisted(): void {
    for (const known of [this.runs, this.heardUpdates]) {
      for (const id of known.keys())
        if (!this.listed.has(id) && !this.isRunning(id)) known.delete(id);
    }
  }

  /** The next process on this port is another terminal. */
  close(): void {
    this.isOpen = false;
    for (const known of [this.runs, this.folders, this.listed]) known.clear();
  }

  save(): SavedTerminal {
    const runs = [...this.runs].filter(
      ([id], index) => this.isRunning(id) || index >= this.runs.size - MAX_SAVED,
    );
    return {
      directory: this.directory,
      isKilo: this.program === KILO,
      folders: [...this.folders.values()],
      runs: runs.map(([id, { apiVersion, directory }]) => [id, { apiVersion, directory }]),
      heardUpdates: [...this.heardUpdates].slice(-MAX_SAVED),
    };
  }
}
