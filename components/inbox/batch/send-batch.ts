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
  async function sendInTurn(items: WaitingRequest[]): Promise<void> {
    const settled = new Set<string>();
    for (const item of items) {
      const choice = item.request.choices.find((candidate) => candidate.role === role);
      const result: SendResult = settled.has(item.request.id)
        ? { status: 'done' }
        : await sendAnswer(item, { choiceId: choice?.id ?? '' });
      if (result.status === 'done') for (const id of choice?.alsoSettles ?? []) settled.add(id);
      onResult(item.key, result);
    }
  }

  const sessions = Map.groupBy(batch, ({ connectionId, request: { sessionId } }) =>
    sessionKey({ connectionId, sessionId }),
  );
  await Promise.all([...sessions.values()].map(sendInTurn));
}
