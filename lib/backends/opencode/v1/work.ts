import { asArray, asNumber, asRecord, asString, type JsonRecord } from '@/lib/model/json';
import type { FileChange } from '@/lib/model/request';
import type { TurnWork } from '@/lib/model/turn-work';
import { ServerError } from '@/lib/stream/server-error';
import { changesIn, fileChanges } from '../cards/changes';
import { fieldsOf } from '../fields';
import { pagedItems } from '../http';
import { type Message, messageOf } from '../message';
import { createdAt, readWork, type SessionRecord, wasCutShort } from '../work';
import { type Api, absentOn, sessionPath } from './api';
import { apiVersionOf } from './commands';
import type { Terminals } from './ports/terminals';
import { readMessages } from './state/turn';

const FIRST_LIMIT = 50;

/** The first API gives its cursor in a header, so a long turn is read again with a higher limit. */
async function* firstApiMessages(api: Api, id: string): AsyncGenerator<Message> {
  for (let given = 0, limit = FIRST_LIMIT; ; given = limit, limit *= 4) {
    const messages = (await readMessages(api, 1, id, limit).catch(absentOn(404))) ?? [];
    yield* messages.slice(given);
    if (messages.length < limit) return;
  }
}

async function* secondApiMessages(api: Api, id: string): AsyncGenerator<Message> {
  const get = (path: string): Promise<unknown> => api.get(path).catch(absentOn(404));
  for await (const item of pagedItems(get, `${sessionPath(id, 2)}/message`)) yield messageOf(item);
}

/** A prompt joins the turn before it if that turn had more to do, or had not yet ended. */
function beginsTurn(message: Message, before: Message): boolean {
  // A compaction adds messages in the user's name, which have no words of the user's.
  if (message.role !== 'user' || !message.text || before.role === 'user') return false;
  const completedAt = asNumber(fieldsOf(before.info.time).completed) ?? 0;
  const wasAtWork = before.info.finish === 'tool-calls' || completedAt > createdAt(message);
  return !wasAtWork || wasCutShort(before);
}

/** An edit names its one file, and a patch lists several. */
function patchesIn(result: JsonRecord): FileChange[] {
  const edited = asString(fieldsOf(result.filediff).file ?? result.filepath);
  const listed = asArray(result.files).map((file) => String(asRecord(file).filePath));
  return changesIn(result, edited ? [edited] : listed);
}

export async function workOf(terminals: Terminals, sessionId: string): Promise<TurnWork> {
  // Processes that share a home share their record, so any that lists the session can read it.
  const terminal = terminals.open.find(({ listed }) => listed.has(sessionId));
  if (!terminal) throw new ServerError('unreachable', 'No open terminal has this session.');
  const { api, listed } = terminal;
  const directory = listed.get(sessionId)?.directory ?? '';
  const isFirstApi = (await apiVersionOf(terminal, sessionId)) === 1;
  const record: SessionRecord = {
    directory,
    beginsTurn,
    messages: (id) => (isFirstApi ? firstApiMessages : secondApiMessages)(api, id),
    patchesIn: isFirstApi ? patchesIn : ({ files }) => fileChanges(files, directory),
    async comparison(turn) {
      // Each prompt holds the comparison of its own part, so only a turn with one prompt has the whole.
      const [prompt, ...steered] = turn.filter(({ role }) => role === 'user');
      return steered.length === 0 ? fieldsOf(prompt?.info.summary).diffs : [];
    },
  };
  return readWork(record, sessionId);
}
