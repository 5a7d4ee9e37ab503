import * as v from 'valibot';
import { asRecord } from '@/lib/model/json';
import type { SessionInfo } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
import { notOpenCode } from '../../http';
import { type Api, absentOn, type Folder, inDirectory } from '../api';

const StatusesSchema = v.record(
  v.string(),
  v.object({ type: v.string(), message: v.optional(v.string(), '') }),
);

/** The first API answers for one directory, the second for all of them. */
export async function readRunning(
  api: Api,
  { apiVersion, directory }: Folder,
): Promise<Map<string, SessionInfo>> {
  const json =
    apiVersion === 1
      ? // A project that the server cannot load runs nothing.
        await api.get(inDirectory('/session/status', directory)).catch(absentOn(400))
      : asRecord(await api.get('/api/session/active').catch(absentOn(200, 404))).data;
  const statuses = v.safeParse(StatusesSchema, json ?? {});
  if (Array.isArray(json) || !statuses.success) throw notOpenCode();
  const busy = Object.entries(statuses.output).filter(([, { type }]) => type !== 'idle');
  return new Map(
    busy.map(([id, { type, message }]) => [
      id,
      ['retry', 'offline'].includes(type)
        ? { state: 'retrying', error: oneLine(message, 300) }
        : { state: 'running' },
    ]),
  );
}
