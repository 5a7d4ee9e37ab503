import type { MessageSearch } from '@/lib/engine/driver';
import { asRecord } from '@/lib/model/json';
import { parseJson } from '@/lib/model/text';
import type { RelayState } from '@/lib/protocol/relay';

/** The relay keeps only the start of a long prompt. */
const COMPARED_CHARACTERS = 1_000;

const startOf = (text = ''): string => text.trim().slice(0, COMPARED_CHARACTERS);

/**
 * The relay drops a repeated attempt, but forgets the attempts when it restarts. After that, only a
 * session's latest turn can show whether a message arrived. Throws if it cannot.
 */
export function findMessage(
  { startedAt, sessions }: RelayState,
  sessionId: string,
  text: string,
  after?: string,
): MessageSearch {
  const session = sessions.find(({ id }) => id === sessionId);
  const turnAt = Math.max(session?.turnStartedAt ?? 0, session?.turnEndedAt ?? 0);
  const isPrompt = startOf(session?.prompt) === startOf(text);
  const position = JSON.stringify({ startedAt, turnAt, wasPrompt: isPrompt });
  if (after === undefined) return { position, isFound: false };

  const before = asRecord(parseJson(after));
  const hasNewTurn = (session?.turnStartedAt ?? 0) > Number(before.turnAt);
  const isFound = isPrompt && (hasNewTurn || !before.wasPrompt);
  const hasRested = session?.state !== 'running' && turnAt <= Number(before.turnAt);
  if (!isFound && !hasRested && startedAt !== before.startedAt)
    throw new Error('The relay has restarted, and the session has moved on.');
  return { position, isFound };
}
