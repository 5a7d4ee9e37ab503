import { asArray, asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { SessionInfo } from '@/lib/model/session';
import { tail } from '@/lib/model/text';
import { type Api, type ApiVersion, absentOn, sessionPath } from '../api';
import { type Call, callKey, callOf } from '../events/calls';
import { turnEnd } from '../events/sessions';

export interface Message {
  role: unknown;
  info: JsonRecord;
  parts: JsonRecord[];
  text: string;
}

/** Where a session stands, by its last messages. */
export interface Turn {
  /** The last reply, if it is unfinished: no other message can have a live request. */
  openMessageId: string | null;
  calls: Map<string, Call>;
  said: SessionInfo;
  /** How it ended, supposing that it no longer runs. */
  ending: SessionInfo;
}

/** A session's last messages, latest first. */
export async function readMessages(
  api: Api,
  apiVersion: ApiVersion,
  sessionId: string,
  limit: number,
): Promise<Message[]> {
  const list = await api.list(`${sessionPath(sessionId, apiVersion)}/message?limit=${limit}`);
  return (apiVersion === 1 ? list.toReversed() : list).map(asRecord).map((message) => {
    const info = asRecord(message.info ?? message);
    const parts = asArray(message.parts ?? message.content).map(asRecord);
    const said = parts.findLast((part) => part.type === 'text' && part.text) ?? message;
    return { role: info.role ?? info.type, info, parts, text: asString(said.text) ?? '' };
  });
}

/** Undefined for a deleted session, which OpenCode goes on calling busy. */
export async function readTurn(
  api: Api,
  apiVersion: ApiVersion,
  id: string,
): Promise<Turn | undefined> {
  const few = await readMessages(api, apiVersion, id, 3).catch(absentOn(404));
  // Messages sent during a turn queue up behind the one that asks.
  const isBuried = few?.length === 3 && few.every(({ role }) => role !== 'assistant');
  return few && turnOf(isBuried ? await readMessages(api, apiVersion, id, 200) : few);
}

function turnOf(messages: Message[]): Turn {
  const replies = messages.filter(({ role }) => role === 'assistant');
  const prompt = messages.find(({ role }) => role === 'user');
  const said = replies.find(({ text }) => text)?.text;
  const { id, parentID, error, time } = replies[0]?.info ?? {};
  const openMessageId = error || asRecord(time).completed ? null : (asString(id) ?? null);
  const { ending, output } = turnEnd(error);
  const calls = replies.flatMap(({ info, parts }) =>
    parts
      .filter(({ type }) => type === 'tool')
      .map((part) => [callKey(info.id, part.callID ?? part.id), callOf(part)] as const),
  );
  return {
    openMessageId,
    calls: new Map(calls),
    said: said ? { lastMessage: tail(said) } : {},
    ending: {
      state: openMessageId ? 'interrupted' : ending,
      error: output,
      lastTurn: asString(prompt?.info.id ?? parentID),
      updatedAt: asNumber(asRecord(time).completed),
    },
  };
}
