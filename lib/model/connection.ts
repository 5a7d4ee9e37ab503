/** The values of a backend's own connection fields, by field key. */
export type Options = Record<string, string | boolean>;

/** A server that the user added. */
export interface Connection {
  id: string;
  kind: string;
  name: string;
  /** No trailing slash. */
  url: string;
  paused: boolean;
  muted: boolean;
  alertDelaySeconds: number;
  options: Options;
}

/** A connection of the same kind, which a link may turn out to renew. */
export interface KnownServer {
  id: string;
  secret: string;
}

export interface Pairing extends Pick<Connection, 'name' | 'url'> {
  secret: string;
  /** The ids of the known connections that proved to be to this server, whatever their address. */
  renews?: string[];
}

export type Cause =
  | 'unreachable'
  | 'timeout'
  | 'signed-out'
  | 'wrong-secret'
  | 'wrong-server'
  | 'no-permission'
  | 'rate-limited'
  | 'server-error'
  | 'misconfigured'
  | 'internal';

/** Why a server cannot be seen. The message names the cause and what to do about it. */
export interface Problem {
  cause: Cause;
  message: string;
}

/**
 * Only `online` means that a server's count can be trusted. `connecting` covers a server that is
 * still being read, and one whose check is overdue.
 */
export type ConnectionStatus =
  | { state: 'online' | 'paused' }
  | { state: 'connecting'; isOverdue?: boolean }
  | { state: 'reconnecting' | 'offline'; problem: Problem };

/** What Settings shows of a server that connects several agents. */
export interface ServerSetup {
  /** `isSeen` once the agent has had a session. */
  agents: { name: string; isSeen: boolean }[];
  /** Something to put right that does not affect the count, such as an old version. */
  advice?: string;
}

export interface ConnectionField {
  key: string;
  label: string;
  hint?: string;
  /** A boolean makes the field a checkbox, a string a text box. */
  default: string | boolean;
  advanced?: boolean;
}

/** What the connection form needs to know about a kind of server. */
export interface Manifest {
  label: string;
  /** Offered as the address, for servers that have a usual one. */
  defaultUrl?: string;
  /** Whether a path in the address matters. If not, only the origin is kept. */
  keepsPath: boolean;
  /** Cuts the path of a pasted page, such as the link to a session, back to that of the server. */
  serverPath?(path: string): string;
  secret?: { label: string; required: boolean };
  /** What the user should know or do before connecting, with text to copy. */
  notes: { text: string; copy?: string }[];
  fields: ConnectionField[];
  /** The agents that a first run offers for this kind, each with the one command to copy, if any. */
  agents?: { name: string; instruction: string; command?: string; pairs: boolean }[];
  /** For servers that pair by a link: whether this is one of theirs. */
  isPairingLink?(link: URL): boolean;
  /** For servers that are found from their own open tab. */
  tab?: {
    /** Matches the root element of the server's own page. */
    selector: string;
    /** Says how answers will be sent. Shown beside the offer to connect. */
    disclosure: string;
    choices: { label: string; options: Options }[];
  };
}
