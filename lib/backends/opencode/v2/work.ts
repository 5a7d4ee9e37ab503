import type { TurnWork } from '@/lib/model/turn-work';
import { fileChanges } from '../cards/changes';
import { pagedItems } from '../http';
import { type Message, messageOf } from '../message';
import { readWork, type SessionRecord, wasCutShort } from '../work';
import { type Api, sessionPath, unlessMissing } from './api';

/**
 * A prompt with no idle marker before it was steered into a running turn, unless a refusal ended
 * that turn, which leaves no marker. A background command's result wakes a session with no prompt.
 */
function beginsTurn({ role }: Message, before: Message): boolean {
  return role === 'user' && (before.role === 'idle' || wasCutShort(before));
}

export function workOf(api: Api, sessionId: string, directory = ''): Promise<TurnWork> {
  const get = (path: string): Promise<unknown> => api.get(path).catch(unlessMissing);
  const record: SessionRecord = {
    directory,
    beginsTurn,
    async *messages(id) {
      for await (const item of pagedItems(get, sessionPath(id, 'message'))) yield messageOf(item);
    },
    patchesIn: ({ files }) => fileChanges(files, directory),
    // Outside a repository, or after a move to another folder, there is no comparison.
    comparison: () =>
      api.list<unknown>(`${sessionPath(sessionId, 'diff')}?context=3`).catch(() => []),
  };
  return readWork(record, sessionId);
}
