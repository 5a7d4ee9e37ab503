import type { MessageSearch } from '@/lib/engine/driver';
import { asArray, asRecord, asString } from '@/lib/model/json';
import type { TalosApi } from '../api';

/** The texts of the person's messages in a history. A redirect is recorded again as its run starts. */
function messagesIn(events: unknown[]): unknown[] {
  const messages: unknown[] = [];
  let isRedirected = false;
  for (const { type, testo, origine, input } of events.map(asRecord)) {
    const { consegna, origine: startedBy } = asRecord(input);
    if (type === 'RunRedirectRequested' || (type === 'QueuedMessageDelivered' && !origine))
      messages.push(testo);
    if (type === 'RunStarted' && !startedBy && !isRedirected) messages.push(consegna);
    if (type === 'RunRedirectApplied' || type === 'RunStarted')
      isRedirected = type === 'RunRedirectApplied';
  }
  return messages;
}

/** A message has no id that lasts from the queue to the history, so its copies are counted. */
export async function findMessage(
  api: TalosApi,
  sessionId: string,
  text: string,
  after?: string,
): Promise<MessageSearch> {
  // In this order, a message that leaves the queue meanwhile is not missed.
  const { voci } = await api.read(['sessions', sessionId, 'queue']);
  const queued = asArray(voci).map((item) => asRecord(item).testo);
  const texts = [...queued, ...messagesIn(await api.export(sessionId))];
  const copies = texts.filter((each) => asString(each)?.trim() === text.trim()).length;
  return { position: String(copies), isFound: after !== undefined && copies > Number(after) };
}
