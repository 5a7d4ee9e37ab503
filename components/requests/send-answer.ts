import { call } from '@/lib/browser/page/inbox-client';
import type { WaitingRequest } from '@/lib/model/inbox';
import type { Answer, SendResult } from '@/lib/model/request';

/** One wording for each result but `done`, whose wording names the choice. */
export const RESULT_TEXT = {
  gone: 'Already settled',
  failed: 'Not sent',
  unknown: 'Not confirmed',
};

export const RESTARTED: SendResult = {
  status: 'unknown',
  message: 'The extension restarted while sending, so this may or may not have arrived.',
};

/** The keys of the requests that this page is answering, or has answered. */
export const answeredHere = new Set<string>();

/** The answer holds only for the request as it was shown, and for the others that it named. */
export async function sendAnswer(shown: WaitingRequest, answer: Answer): Promise<SendResult> {
  const { key, fingerprint, request } = shown;
  const { alsoSettles } = request.choices.find(({ id }) => id === answer.choiceId) ?? {};
  answeredHere.add(key);
  const result = await call('answer', key, { ...answer, fingerprint, alsoSettles }).catch(
    () => RESTARTED,
  );
  if (result.status !== 'done') answeredHere.delete(key);
  return result;
}
