import { asArray, asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { SessionInfo } from '@/lib/model/session';
import { type Message, messageOf } from '../../message';
import { type Api, type ApiVersion, absentOn, inDirectory, sessionPath } from '../api';
import { type Call, callKey, callOf } from '../events/calls';
import { replyEnd, turnEnd } from '../events/sessions';

/** Where a session stands, by its last messages. */
export interface Turn {
  /** The last reply, if it is unfinished: no other message can have a live request. */
  openMessageId: string | null;
  calls: Map<string, Call>;
  said: SessionInfo;
  /** The last message, if it is the user's. */
  unanswered?: JsonRecord;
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
  return (apiVersion === 1 ? list.toReversed() : list).map(asRecord).map(messageOf);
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
  const messages = isBuried ? await readMessages(api, apiVersion, id, 200) : few;
  return messages && turnOf(messages);
}

/** How a turn that no longer runs ended. One on an unknown model leaves neither a reply nor an error. */
export async function readEnding(api: Api, directory: string, turn: Turn): Promise<SessionInfo> {
  const ended = { ...turn.said, ...turn.ending };
  const { providerID, modelID } = asRecord(turn.unanswered?.model);
  if (typeof modelID !== 'string') return ended;
  const config = await api
    .get(inDirectory('/config/providers', directory))
    .catch(absentOn(200, 400, 404));
  const provider = asArray(asRecord(config).providers)
    .map(asRecord)
    .find(({ id }) => id === providerID);
  if (!config || Object.hasOwn(asRecord(provider?.models), modelID)) return ended;
  const updatedAt = asNumber(asRecord(turn.unanswered?.time).created);
  return {
    ...ended,
    updatedAt,
    state: 'failed',
    error: `Model not found: ${String(providerID)}/${modelID}.`,
  };
}

function turnOf(messages: Message[]): Turn {
  const replies = messages.filter(({ role }) => role === 'assistant');
  const prompt = messages.find(({ role }) => role === 'user');
  // What was said before the last prompt belongs to an earlier turn.
  const sincePrompt = prompt ? messages.slice(0, messages.indexOf(prompt)) : messages;
  const said = sincePrompt.find(({ role, text }) => role === 'assistant' && text)?.text;
  const { id, parentID, error, time } = replies[0]?.info ?? {};
  const openMessageId = error || asRecord(time).completed ? null : (asString(id) ?? null);
  const { ending, output } = replyEnd(replies[0]?.info ?? {}) ?? turnEnd();
  const calls = replies.flatMap(({ info, parts }) =>
    parts
      .filter(({ type }) => type === 'tool')
      .map((part) => [callKey(info.id, part.callID ?? part.id), callOf(part)] as const),
  );
  return {
    openMessageId,
    calls: new Map(calls),
    said: { lastMessage: said, prompt: prompt?.text },
    unanswered: messages[0] === prompt ? prompt?.info : undefined,
    ending: {
      state: messages.length === 0 ? 'idle' : openMessageId ? 'interrupted' : ending,
      error: output,
      lastTurn: asString(prompt?.info.id ?? parentID),
      updatedAt: asNumber(asRecord(time).completed),
    },
  };
}
