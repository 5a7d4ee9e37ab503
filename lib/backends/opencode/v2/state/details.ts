import type { DriverContext, Update } from '@/lib/engine/driver';
import { asArray, asString, stringify } from '@/lib/model/json';
import type { SessionInfo } from '@/lib/model/session';
import { type Fields, fieldsOf, itemsOf } from '../../fields';
import { contextOf, contextSizeOf } from '../../tokens';
import { type Api, inFolder, sessionPath, unlessMissing } from '../api';
import { REMOVE_QUEUED } from '../commands';
import { errorMessage } from '../events/envelope';
import type { Sdk } from '../published';

const LOOK_BACK = 10;

type MessageFields = Fields<Sdk.SessionMessageInfo>;

function textOf({ content }: MessageFields): string | undefined {
  const parts = itemsOf(content);
  return asString(parts.findLast(({ type }) => type === 'text')?.text);
}

/** What the latest turn's messages say. They come newest first. */
function summarize(messages: MessageFields[], wasRetrying: boolean): SessionInfo {
  const start = messages.findIndex(
    ({ type }, at) => type === 'user' || (type === 'idle' && at > 0),
  );
  const turn = start < 0 ? messages : messages.slice(0, start + 1);
  const [last = {}] = turn;
  const isWorking = last.type === 'assistant' && !fieldsOf(last.time).completed;
  const isUnanswered = isWorking && asArray(last.content).length === 0;
  const retry = isUnanswered ? errorMessage(fieldsOf(last.retry).error) : undefined;
  const replies = messages.filter(({ type }) => type === 'assistant');
  const resumed = wasRetrying && isWorking ? 'running' : undefined;
  return {
    state: retry ? 'retrying' : resumed,
    error: retry ?? errorMessage(last.error),
    model: asString(fieldsOf(replies[0]?.model).id),
    context: replies.map(({ tokens }) => contextOf(tokens)).find(Boolean),
    lastMessage: turn.map(textOf).find(Boolean),
    prompt: asString(turn.find(({ type }) => type === 'user')?.text),
  };
}

/** For a turn that the stream did not tell us all of. */
export async function readMessages(api: Api, context: DriverContext, id: string): Promise<Update> {
  const path = `${sessionPath(id, 'message')}?limit=${LOOK_BACK}`;
  const messages = await api.list<Sdk.SessionMessageInfo>(path).catch(unlessMissing);
  const wasRetrying = context.session(id)?.state === 'retrying';
  return { sessions: messages ? [{ id, ...summarize(messages, wasRetrying) }] : [] };
}

/** The messages that the agent has yet to read. A stop leaves them there. */
export async function readQueue(api: Api, id: string): Promise<Update> {
  const items = await api.list<Sdk.SessionInboxInfo>(sessionPath(id, 'inbox')).catch(unlessMissing);
  const queue = items
    ?.filter(({ type }) => type === 'user')
    .map((item) => ({
      id: stringify(item.id),
      text: stringify(fieldsOf(item.payload).text),
      commands: [REMOVE_QUEUED],
    }));
  return { sessions: queue ? [{ id, queue }] : [] };
}

/** Only for a running session, since this loads its folder. */
export async function readBranch(api: Api, context: DriverContext, id: string): Promise<Update> {
  const directory = context.session(id)?.project;
  if (!directory) return {};
  const vcs = await api.record<Sdk.VcsInfo>(inFolder('/api/vcs', directory)).catch(unlessMissing);
  const branch = asString(fieldsOf(vcs?.branch).current);
  return { sessions: branch ? [{ id, branch }] : [] };
}

/** Only for a running session, since this loads its folder. */
export async function readContextSize(
  api: Api,
  context: DriverContext,
  id: string,
): Promise<Update> {
  const { project, model } = context.session(id) ?? {};
  if (!project) return {};
  const models = await api
    .list<Sdk.ModelInfo>(inFolder('/api/model', project))
    .catch(unlessMissing);
  return { sessions: [{ id, contextSize: contextSizeOf(models ?? [], model) }] };
}
