import { call } from '@/lib/browser/page/inbox-client';
import type { WaitingRequest } from '@/lib/model/inbox';
import type { Answer, SendResult } from '@/lib/model/request';

/** The keys of the requests that this page is answering, or has answered. */
export const answeredHere = new Set<string>();

export async function sendAnswer({ key }: WaitingRequest, answer: Answer): Promise<SendResult> {
  answeredHere.add(key);
  const outcome = await call('answer', key, answer).catch(
    (): SendResult => ({
      status: 'failed',
      message:
        'The extension restarted while sending. If this card stays, the answer did not arrive.',
    }),
  );
  if (outcome.status === 'failed') answeredHere.delete(key);
  return outcome;
}
