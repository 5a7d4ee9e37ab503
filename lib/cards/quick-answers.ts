// Which requests may be answered away from their own card.

import { hidesCharacters, RIGHT_TO_LEFT } from '@/lib/model/hidden-characters';
import type { WaitingRequest } from '@/lib/model/inbox';
import type { Answer, Choice, Detail } from '@/lib/model/request';
import { REASON } from './details';

type Waiting = Pick<WaitingRequest, 'request' | 'dangers'>;

/** Systems cut a notification's longer texts, and nobody may approve what they did not see. */
const MAX_LINE = 60;
const MAX_BUTTON = 24;
/** What a batch's list shows whole: 12 rows of 50 characters. */
const ROW = /[^\n]{1,50}\n?|\n/gu;
const MAX_ROWS = 12;

/** The plain yes and no, if the request has nothing that must be read on its card. */
function plainChoices({ request, dangers = [] }: Waiting): [Choice, Choice] | undefined {
  if (request.needsCard || request.partial) return undefined;
  if (request.warnings.length + dangers.length > 0) return undefined;
  const [accept, refuse] = ['accept', 'refuse'].map((role) =>
    request.choices.find((choice) => choice.role === role && !choice.note?.required),
  );
  return accept && refuse && !hidesCharacters(request) ? [accept, refuse] : undefined;
}

/** An edit joins a batch only within its step, whose edits are read as one change. */
export function mayJoinBatch(waiting: Waiting, isInStep: boolean): boolean {
  const { kind, details } = waiting.request;
  const isShown = (detail: Detail): boolean =>
    'path' in detail ? isInStep : (detail.text.slice(0, 2_000).match(ROW) ?? []).length <= MAX_ROWS;
  if (kind !== 'approval' || details.length === 0) return false;
  return details.every(isShown) && plainChoices(waiting) !== undefined;
}

function fits(text: string, max: number): boolean {
  // Most characters from U+2E80 on take two columns.
  const columns = text.slice(0, max + 1).replace(/[\u2E80-\uD7FF\uF900-\uFFEF]/g, '..').length;
  return text.trim() !== '' && columns <= max && !/[\t\n\r\u2028\u2029]/.test(text);
}

/** The agent's reason and a time limit do not change what a yes does. */
function isAside(detail: Detail): boolean {
  return 'text' in detail && detail.label === (detail.type === 'prose' ? REASON : 'timeout');
}

/** The whole request as one line, and its answers, if it is plain enough for a notification. */
export function quickAnswers(
  waiting: Waiting,
): { line: string; buttons: { title: string; answer: Answer }[] } | undefined {
  const { request } = waiting;
  const [accept, refuse] = plainChoices(waiting) ?? [];
  if (!accept || !refuse || accept.alsoSettles?.length || refuse.alsoSettles?.length) return;
  const [detail, ...moreDetails] = request.details.filter((one) => !isAside(one));

  if (request.kind === 'approval') {
    if (detail?.type !== 'code' || moreDetails.length > 0) return undefined;
    // A tool's input means little without its name.
    const line = /^(Command|File|Path|Address|Tool)$/.test(detail.label)
      ? detail.text
      : `${detail.label}: ${detail.text}`;
    // A system would reorder the words of a right-to-left command.
    if (!fits(line, MAX_LINE) || RIGHT_TO_LEFT.test(line)) return undefined;
    const buttons = [
      { title: 'Allow', answer: { choiceId: accept.id } },
      { title: 'Deny', answer: { choiceId: refuse.id } },
    ];
    return { line, buttons };
  }

  const [only, ...more] = request.kind === 'question' && !detail ? request.questions : [];
  if (!only || more.length > 0 || only.multiple || only.details || only.secret) return undefined;
  const isPlain = only.options.every(({ label, preview }) => fits(label, MAX_BUTTON) && !preview);
  if (only.options.length !== 2 || !isPlain || !fits(only.text, MAX_LINE)) return undefined;
  const buttons = only.options.map(({ label }) => ({
    title: label,
    answer: { choiceId: accept.id, replies: [{ picked: [label], ownWords: '' }] },
  }));
  return { line: only.text, buttons };
}
