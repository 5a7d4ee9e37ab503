import { sessionKey, type WaitingRequest } from '@/lib/model/inbox';
import type { SendResult } from '@/lib/model/request';
import { sendAnswer } from '../../requests/send-answer';

export type BatchRole = 'accept' | 'refuse';

/**
 * Gives each request the plain yes or no. Those of one session go in turn, since the answer to one
 * may settle the others in the same way.
 */
export async function sendBatch(
  batch: WaitingRequest[],
  role: BatchRole,
  onResult: (key: string, result: SendResult) => void,
): Promise<void> {
  /** Resolves to the ids that the session's answers so far have settled besides their own. */
  async function send(item: WaitingRequest, earlier?: Promise<string[]>): Promise<string[]> {
    const settled = (await earlier) ?? [];
    const { id = '', alsoSettles = [] } =
      item.request.choices.find((one) => one.role === role) ?? {};
    const result: SendResult = settled.includes(item.request.id)
      ? { status: 'done' }
      : await sendAnswer(item, { choiceId: id });
    onResult(item.key, result);
    return result.status === 'done' ? [...settled, ...alsoSettles] : settled;
  }

  const queues = new Map<string, Promise<string[]>>();
  for (const item of batch) {
    const session = sessionKey({ ...item, sessionId: item.request.sessionId });
    queues.set(session, send(item, queues.get(session)));
  }
  await Promise.all(queues.values());
}
