import type { DriverContext } from '@/lib/engine/driver';
import { asRecord } from '@/lib/model/json';
import { ignoreNotFound, type TalosApi } from '../api';

/** Reads a session's whole history, hands the engine what follows `afterSeq`, and returns it all. */
export async function readHistory(
  context: DriverContext,
  api: TalosApi,
  sessionId: string,
  afterSeq = context.cursor(sessionId),
): Promise<unknown[]> {
  const events = (await api.export(sessionId).catch(ignoreNotFound)) ?? [];
  const unseen = events.filter((event) => Number(asRecord(event)._sequenza) > afterSeq);
  context.replay(
    sessionId,
    unseen.map((event) => ({ data: JSON.stringify(event) })),
  );
  return events;
}
