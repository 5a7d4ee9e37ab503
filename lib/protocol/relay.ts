// The messages between the relay and the extension.
import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { DecodedEvent } from '@/lib/model/decoder';
import type { RecordRange } from '@/lib/model/event-sink';
import type { AgentRequest } from '@/lib/model/request';
import type { Resolution } from '@/lib/model/resolution';
import type { SessionInfo } from '@/lib/model/session';

/** The command as `setup` installs it. It works in sh and in PowerShell, whatever the PATH. */
export const COMMAND = '~/.session-companion/session-companion';

/** The path of a pairing link. Its fragment is the code. */
export const PAIRING_PATH = '/pair-session-companion';

/** A browser cannot set headers on a WebSocket, so its token is a second, prefixed subprotocol. */
export const SUBPROTOCOL = 'session-companion.v1';
export const TOKEN_PROTOCOL_PREFIX = 'bearer.';
/** Chrome keeps a worker whose WebSocket has had a message in the last 30 s. */
export const HEARTBEAT_MS = 20_000;
export const MAX_TEXT_LENGTH = 100_000;

/** The arguments that name what a terminal agent's call acts on, most telling first. */
export const TARGET_KEYS = [
  'command',
  'file_path',
  'path',
  'url',
  'pattern',
  'query',
  'description',
];

/** `focus` brings the session's terminal to the front. */
export const COMMAND_IDS = ['stop', 'message', 'focus'] as const;
export type CommandId = (typeof COMMAND_IDS)[number];

export interface RelaySession extends SessionInfo {
  id: string;
  /** The commands that its agent takes. */
  accepts?: CommandId[];
  /** How its agent takes a command during a turn, where that differs from the usual wording. */
  consequences?: Partial<Record<CommandId, string>>;
  /** `GET /v1/work?session=…&turn=…` gives the `TurnWork` of the turn that `lastTurn` names. */
  recordsWork?: boolean;
}

export interface PairedBrowser {
  id: string;
  name: string;
  pairedAt: number;
}

export interface PairReply {
  token: string;
  /** The relay's renewal proof for each earlier token of this browser that it has ended. */
  renewed: string[];
  machine: string;
}

export interface AboutRelay {
  version: string;
  machine: string;
  /** The agents that `setup` found, and whether each has had a session yet. */
  agents: { name: string; isSeen: boolean }[];
}

/** How a request ended, as far as the relay knows. */
export interface Outcome {
  resolution?: Resolution;
  /** The answer that ended it, if a browser's did. */
  answer?: { browserId: string; choiceId: string };
}

export interface RelayState {
  /** In epoch milliseconds. It does not know how a request ended before this time. */
  startedAt: number;
  sessions: RelaySession[];
  /** Sessions that have closed, and whose last turn may be news. Absent before version 1.2.0. */
  closed?: RelaySession[];
  requests: AgentRequest[];
  browsers: PairedBrowser[];
  /** Why an agent that is running cannot be watched. */
  problems: string[];
  /** Absent before version 1.2.0. */
  about?: AboutRelay;
}

export interface RequestState {
  isWaiting: boolean;
  /** Absent for a request that the relay does not remember, as after a restart. */
  outcome?: Outcome;
}

/** One WebSocket message. The relay has already put the agent's event in the model's terms. */
export interface RelayEvent
  extends Pick<
    DecodedEvent,
    'type' | 'family' | 'summary' | 'flaw' | 'time' | 'sessionId' | 'steps' | 'changes' | 'usage'
  > {
  session?: RelaySession;
  /** A request that began to wait, or that changed. */
  request?: AgentRequest;
  settled?: Outcome & { id: string };
  /** Something changed that only a new `RelayState` tells. */
  recheck?: boolean;
  /** The agent's own event. */
  raw?: unknown;
}

export type HistoryRange = RecordRange;

/**
 * `GET /v1/history?session=…&after=…&before=…` gives the latest page of that range. The page before
 * it ends at `from`.
 */
export interface HistoryPage {
  /** Oldest first. An entry without an event stands for a row that cannot be read. */
  entries: { position: number; event?: RelayEvent }[];
  from: number;
  to: number;
}

/** A token is its browser's id, a dot, and 256 random bits. */
export function browserIdOf(token: string): string {
  return token.split('.', 1)[0] ?? '';
}

export function hashOf(secret: string): string {
  return bytesToHex(sha256(utf8ToBytes(secret)));
}

function sign(tokenHash: string, text: string): string {
  return bytesToHex(hmac(sha256, utf8ToBytes(tokenHash), utf8ToBytes(text)));
}

/** `key` names the request within its session. */
export function requestIdOf(sessionId: string, key: string): string {
  return hashOf(`${sessionId}/${key}`).slice(0, 32);
}

/** The port is part of it, so that a listener on another port cannot pass on the relay's proof. */
export function proofOf(tokenHash: string, nonce: string, port: number): string {
  return sign(tokenHash, `${port}:${nonce}`);
}

/** With these, a browser and a relay that pair again recognise each other without sending a token. */
export function renewalProofs(tokenHash: string, code: string): { browser: string; relay: string } {
  return { browser: sign(tokenHash, `browser:${code}`), relay: sign(tokenHash, `relay:${code}`) };
}
