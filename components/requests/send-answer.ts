import { call } from '@/lib/browser/inbox-client';
import type { Waiting } from '@/lib/model/inbox';
import type { Answer, Outcome } from '@/lib/model/request';

/** The keys of the requests that this page is answering, or has answered. */
export const answeredHere = new Set<string>();

export async function sendAnswer({ key }: Waiting, answer: Answer): Promise<Outcome> {
  answeredHere.add(key);
  const outcome = await call('answer', key, answer).catch(
    (): Outcome => ({
      status: 'failed',
      message:
        'The extension restarted while sending. If this card stays, the answer did not arrive.',
    }),
  );
  if (outcome.status === 'failed') answeredHere.delete(key);
  return outcome;
}
