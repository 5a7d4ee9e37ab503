import { useState } from 'preact/hooks';
import { type Draft, unsentText } from '@/lib/model/draft';
import type { WaitingRequest } from '@/lib/model/inbox';
import { useDraft } from '../ui/use-draft';
import type { DraftProps } from './body/answer';
import { sessionName } from './card-heading';
import { useTypedText } from './typed-text';

/** A card's draft. Replies to secret questions are part of it, but never leave this page's memory. */
export function useCardDraft({ key, request, source }: WaitingRequest): Omit<DraftProps, 'tried'> {
  const [stored, save] = useDraft<Draft>(key);
  const [secrets, setSecrets] = useState<Draft['replies']>();
  useTypedText(key, sessionName(source), unsentText(stored));

  const questions = request.kind === 'question' ? request.questions : [];
  const secretIds = questions.filter(({ secret }) => secret).map(({ id }) => id);

  function edit(change: Draft): void {
    const part = (isSecret: boolean): Draft['replies'] =>
      Object.fromEntries(
        Object.entries(change.replies ?? {}).filter(([id]) => secretIds.includes(id) === isSecret),
      );
    if (change.replies) setSecrets(part(true));
    save(change.replies ? { ...change, replies: part(false) } : change);
  }

  return { draft: { ...stored, replies: { ...stored.replies, ...secrets } }, edit };
}
