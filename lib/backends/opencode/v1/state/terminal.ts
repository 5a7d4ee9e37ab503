import type { DriverContext, PostReply } from '@/lib/engine/driver';
import type { AgentRequest } from '@/lib/model/request';
import { isActive, type SessionInfo } from '@/lib/model/session';
import type { Api, Folder } from '../api';
import { wireOf } from '../cards/ask';
import type { Call } from '../events/calls';

const MAX_SAVED = 100;

/** A session that this process was seen to run. */
export interface Run extends Folder {
  /** The reply under way: null if there is none, undefined if we cannot know. */
  openMessageId?: string | null;
  /** Its calls. If `witnessed`, the stream would have told us of any request that one waits on. */
  calls: Map<string, Call & { witnessed?: boolean }>;
  /** The id of the user's last message. */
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
  folders: ActiveFolder[];
  runs: [sessionId: string, folder: Folder][];
  heardUpdates: [sessionId: string, updatedAt: number][];
}

export function folderKey({ apiVersion, directory }: Folder): string {
  return `${apiVersion} ${directory}`;
}

/** What we know of one OpenCode process, beyond its sessions and requests. */
export class Terminal {
  readonly runs = new Map<string, Run>();
  readonly folders = new Map<string, ActiveFolder>();
  /** Each session's last change that the stream told of. Any other happened unheard. */
  readonly heardUpdates: Map<string, number>;
  /** By id, from its last list. */
  listed = new Map<string, Listed>();

  constructor(
    readonly context: DriverContext,
    readonly api: Api,
    saved?: SavedTerminal,
  ) {
    this.heardUpdates = new Map(saved?.heardUpdates);
    for (const [id, folder] of saved?.runs ?? []) this.track(id, folder);
    for (const folder of saved?.folders ?? []) this.folders.set(folderKey(folder), folder);
  }

  post(sessionId: string, path: string, body: object): Promise<PostReply> {
    return this.context.post({ sessionId, url: this.api.url + path, body, via: this.api.client });
  }

  track(sessionId: string, { apiVersion, directory }: Folder): Run {
    const run = this.runs.get(sessionId) ?? { calls: new Map() };
    const placed = Object.assign(run, { apiVersion, directory });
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

  /** A request that could not be read or saved whole has no `wire`. */
  folderOf(request: AgentRequest): Folder | undefined {
    return wireOf(request) ?? this.runs.get(request.sessionId);
  }

  /** After a gap in the stream, only a read can tell where each turn stands. */
  forgetTurns(): void {
    for (const run of this.runs.values())
      Object.assign(run, { openMessageId: undefined, calls: new Map() });
  }

  save(): SavedTerminal {
    const runs = [...this.runs].filter(
      ([id], index) => this.isRunning(id) || index >= this.runs.size - MAX_SAVED,
    );
    return {
      folders: [...this.folders.values()],
      runs: runs.map(([id, { apiVersion, directory }]) => [id, { apiVersion, directory }]),
      heardUpdates: [...this.heardUpdates].slice(-MAX_SAVED),
    };
  }
}
