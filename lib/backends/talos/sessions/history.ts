import type { DriverContext } from '@/lib/engine/driver';
import { asRecord, asString } from '@/lib/model/json';
import type { SessionInfo } from '@/lib/model/session';
import { oneLine } from '@/lib/model/text';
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

/** The last words or the error of a history's last run, whether or not its events were new. */
export function endingIn(events: unknown[]): SessionInfo | undefined {
  const isRun = (event: unknown): boolean =>
    /^Run(Started|Finished|Error)$/.test(String(asRecord(event).type));
  const { type, result, message } = asRecord(events.findLast(isRun));
  if (type === 'RunError') return { error: oneLine(asString(message) ?? '', 2_000) || undefined };
  return type === 'RunFinished'
    ? { lastMessage: asString(asRecord(result).detto) || undefined }
    : undefined;
}
