import { asArray, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { SessionState } from '@/lib/model/session';
import { oneLine, tail } from '@/lib/model/text';
import { type Api, type Engine, hasStatus, sessionPath } from './api';
import { type Call, callKey, callOf, hasEnded } from './calls';

export interface Message {
  role: unknown;
  info: JsonRecord;
  parts: JsonRecord[];
  text: string;
}

export interface Ending {
  state: SessionState;
  trouble?: string;
}

/** Where a session stands, by its last assistant message. */
export interface Turn {
  /** That message's id, if it is unfinished: no other message can have a live request. */
  openMessageId?: string;
  calls: Map<string, Call>;
  endedCalls: Set<string>;
  lastMessage?: string;
  /** How it ended, supposing that it no longer runs. */
  ending: Ending;
}

export function endingOf(error: unknown): Ending {
  const { name, message, data } = asRecord(error);
  const text = asString(asRecord(data).message ?? message ?? name) ?? 'Unknown error';
  const stopped = name === 'MessageAbortedError' || (!name && /\binterrupted$/.test(text));
  return stopped ? { state: 'stopped' } : { state: 'failed', trouble: oneLine(text, 300) };
}

/** A session's last messages, latest first. */
export async function readMessages(
  api: Api,
  engine: Engine,
  sessionId: string,
  limit: number,
): Promise<Message[]> {
  const list = await api.list(`${sessionPath(engine, sessionId)}/message?limit=${limit}`);
  return (engine === 'v1' ? list.toReversed() : list).map(asRecord).map((message) => {
    const info = asRecord(message.info ?? message);
    const parts = asArray(message.parts ?? message.content).map(asRecord);
    const said = parts.findLast((part) => part.type === 'text' && part.text) ?? message;
    return { role: info.role ?? info.type, info, parts, text: asString(said.text) ?? '' };
  });
}

/** Undefined for a deleted session, which OpenCode goes on calling busy. */
export async function readTurn(api: Api, engine: Engine, id: string): Promise<Turn | undefined> {
  try {
    const few = await readMessages(api, engine, id, 3);
    // Messages sent during a turn queue up behind the one that asks.
    const buried = few.length === 3 && few.every(({ role }) => role !== 'assistant');
    return turnOf(buried ? await readMessages(api, engine, id, 200) : few);
  } catch (error) {
    if (hasStatus(error, 404)) return undefined;
    throw error;
  }
}

function turnOf(messages: Message[]): Turn {
  const replies = messages.filter(({ role }) => role === 'assistant');
  const said = replies.find(({ text }) => text)?.text;
  const { info, parts } = replies[0] ?? { info: {} as JsonRecord, parts: [] };
  const isOpen = !info.error && !asRecord(info.time).completed;
  const turn: Turn = {
    openMessageId: isOpen ? asString(info.id) : undefined,
    calls: new Map(),
    endedCalls: new Set(),
    lastMessage: said && tail(said),
    ending: info.error
      ? endingOf(info.error)
      : { state: isOpen && info.id ? 'interrupted' : 'finished' },
  };
  for (const part of parts.filter(({ type }) => type === 'tool')) {
    const key = callKey(info.id, part.callID ?? part.id);
    if (!isOpen || hasEnded(asRecord(part.state))) turn.endedCalls.add(key);
    else turn.calls.set(key, callOf(part));
  }
  return turn;
}
