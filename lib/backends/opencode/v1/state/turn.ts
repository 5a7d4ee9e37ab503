import { asNumber, asRecord, asString } from '@/lib/model/json';
import type { SessionInfo } from '@/lib/model/session';
import { sleep } from '@/lib/stream/timing';
import { claim, type Fields, fieldsOf, itemsOf } from '../../fields';
import { type InfoFields, type Message, messageOf } from '../../message';
import { contextOf } from '../../tokens';
import { type Api, type ApiVersion, absentOn, type Folder, inDirectory, sessionPath } from '../api';
import { type Call, callKey, callOf } from '../events/calls';
import { replyEnd, turnEnd } from '../events/sessions';
import type { Sdk } from '../published';
import { readRunning } from './running';
import type { Terminal } from './terminal';

const CLEAN_UP_MS = 400;

/** Where a session stands, by its last messages. */
export interface Turn {
  /** The last reply, if it is unfinished: no other message can have a live request. */
  openMessageId: string | null;
  calls: Map<string, Call>;
  said: SessionInfo;
  /** The last message, if it is the user's. */
  unanswered?: InfoFields;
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
  return (apiVersion === 1 ? list.toReversed() : list).map(messageOf);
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

/** The providers that a folder is set up for, or undefined if the server cannot list them. */
export async function readProviders(
  api: Api,
  directory: string,
): Promise<Fields<Sdk.Provider>[] | undefined> {
  const config = await api
    .get(inDirectory('/config/providers', directory))
    .catch(absentOn(200, 400, 404));
  return config ? itemsOf(claim<Sdk.ConfigProvidersResponse>(config).providers) : undefined;
}

/** A stop marks its reply a moment after the session is idle. Until then it looks like a crash. */
async function afterCleanUp(
  { api, context }: Terminal,
  id: string,
  apiVersion: ApiVersion,
  turn: Turn,
): Promise<Turn> {
  if (!turn.openMessageId) return turn;
  await sleep(CLEAN_UP_MS, context.signal);
  const later = await readTurn(api, apiVersion, id);
  return later && later.ending.lastTurn === turn.ending.lastTurn ? later : turn;
}

/** How a turn that no longer runs ended. One on an unknown model leaves neither a reply nor an error. */
export async function readEnding(
  terminal: Terminal,
  id: string,
  { apiVersion, directory }: Folder,
  found: Turn,
): Promise<SessionInfo> {
  const turn = await afterCleanUp(terminal, id, apiVersion, found);
  // A turn that began after the session's status was read looks cut off too.
  const status =
    turn.openMessageId && (await readRunning(terminal.api, { apiVersion, directory })).get(id);
  if (status) return status;
  const ended = { ...turn.said, ...turn.ending };
  const { providerID, modelID } = fieldsOf(turn.unanswered?.model);
  if (typeof modelID !== 'string') return ended;
  const providers = await readProviders(terminal.api, directory);
  const provider = providers?.find((each) => each.id === providerID);
  if (!providers || Object.hasOwn(asRecord(provider?.models), modelID)) return ended;
  const updatedAt = asNumber(fieldsOf(turn.unanswered?.time).created);
  return {
    ...ended,
    updatedAt,
    turnEndedAt: updatedAt,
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
  const { id, parentID, error, time, model, modelID } = replies[0]?.info ?? {};
  const openMessageId = error || fieldsOf(time).completed ? null : (asString(id) ?? null);
  const { ending, output } = replyEnd(replies[0]?.info ?? {}) ?? turnEnd();
  const startedAt = asNumber(fieldsOf(prompt?.info.time).created);
  const isAnswered = messages[0] !== prompt;
  const calls = replies.flatMap(({ info, parts }) =>
    parts
      .filter(({ type }) => type === 'tool')
      .map((part) => [callKey(info.id, part.callID ?? part.id), callOf(part)] as const),
  );
  return {
    openMessageId,
    calls: new Map(calls),
    said: {
      lastMessage: said,
      prompt: prompt?.text,
      // A long turn's prompt is not among its last messages, and 0 clears an earlier turn's time.
      turnStartedAt: startedAt ?? 0,
      model: asString(modelID ?? fieldsOf(model).id),
      context: replies.map(({ info }) => contextOf(info.tokens)).find(Boolean),
    },
    unanswered: isAnswered ? undefined : prompt?.info,
    ending: {
      state: messages.length === 0 ? 'idle' : openMessageId ? 'interrupted' : ending,
      error: output,
      lastTurn: asString(prompt?.info.id ?? parentID),
      updatedAt: asNumber(fieldsOf(time).completed),
      turnEndedAt: isAnswered ? asNumber(fieldsOf(time).completed) : undefined,
    },
  };
}
