import type { DriverContext, Update } from '@/lib/engine/driver';
import { asArray, asRecord, asString, type JsonRecord, stringify } from '@/lib/model/json';
import type { SessionInfo } from '@/lib/model/session';
import { type Api, inFolder, sessionPath, unlessMissing } from '../api';
import { REMOVE_QUEUED } from '../commands';
import { errorMessage } from '../events/envelope';

const LOOK_BACK = 10;

function textOf({ content }: JsonRecord): string | undefined {
  const parts = asArray(content).map(asRecord);
  return asString(parts.findLast(({ type }) => type === 'text')?.text);
}

/** What the latest turn's messages say. They come newest first. */
function summarize(messages: JsonRecord[], wasRetrying: boolean): SessionInfo {
  const start = messages.findIndex(
    ({ type }, at) => type === 'user' || (type === 'idle' && at > 0),
  );
  const turn = start < 0 ? messages : messages.slice(0, start + 1);
  const [last = {}] = turn;
  const isWorking = last.type === 'assistant' && !asRecord(last.time).completed;
  const isUnanswered = isWorking && asArray(last.content).length === 0;
  const retry = isUnanswered ? errorMessage(asRecord(last.retry).error) : undefined;
  const resumed = wasRetrying && isWorking ? 'running' : undefined;
  return {
    state: retry ? 'retrying' : resumed,
    error: retry ?? errorMessage(last.error),
    lastMessage: turn.map(textOf).find(Boolean),
    prompt: asString(turn.find(({ type }) => type === 'user')?.text),
  };
}

/** For a turn that the stream did not tell us all of. */
export async function readMessages(api: Api, context: DriverContext, id: string): Promise<Update> {
  const path = `${sessionPath(id, 'message')}?limit=${LOOK_BACK}`;
  const messages = await api.list(path).catch(unlessMissing);
  const wasRetrying = context.session(id)?.state === 'retrying';
  return { sessions: messages ? [{ id, ...summarize(messages, wasRetrying) }] : [] };
}

/** The messages that the agent has yet to read. A stop leaves them there. */
export async function readQueue(api: Api, id: string): Promise<Update> {
  const items = await api.list(sessionPath(id, 'inbox')).catch(unlessMissing);
  const queue = items
    ?.filter(({ type }) => type === 'user')
    .map((item) => ({
      id: stringify(item.id),
      text: stringify(asRecord(item.payload).text),
      commands: [REMOVE_QUEUED],
    }));
  return { sessions: queue ? [{ id, queue }] : [] };
}

/** Only for a running session, since this loads its folder. */
export async function readBranch(api: Api, context: DriverContext, id: string): Promise<Update> {
  const directory = context.session(id)?.project;
  if (!directory) return {};
  const vcs = await api.record(inFolder('/api/vcs', directory)).catch(unlessMissing);
  const branch = asString(asRecord(vcs?.branch).current);
  return { sessions: branch ? [{ id, branch }] : [] };
}
