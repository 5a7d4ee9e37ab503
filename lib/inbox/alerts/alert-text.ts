import { hidesCharacters, RIGHT_TO_LEFT } from '@/lib/model/hidden-characters';
import type { WaitingRequest } from '@/lib/model/inbox';
import type { AgentRequest, Answer } from '@/lib/model/request';
import { gist } from '@/lib/model/request-gist';
import { count, oneLine } from '@/lib/model/text';

/** Systems cut longer text, and nobody may approve what they did not see. */
const MAX_LINE = 60;
const MAX_BUTTON = 24;

export interface Alert {
  title: string;
  message: string;
  /** Systems that lack a place for it leave it out. */
  context?: string;
  /** A button without an answer leads to the inbox. */
  buttons: { title: string; answer?: Answer }[];
  /** Stays until it is cleared, where the system allows. */
  sticky: boolean;
}

export const REVIEW: Alert['buttons'] = [{ title: 'Review' }];

export function requestAlert(waiting: WaitingRequest, hideDetails: boolean): Alert {
  const { request, source, dangers = [], fingerprint } = waiting;
  if (hideDetails) {
    return {
      title: 'An agent is waiting',
      message: 'It needs your decision.',
      buttons: REVIEW,
      sticky: true,
    };
  }
  const session = oneLine(source.ancestry.at(-1) ?? '', 50);
  const context = oneLine(
    [source.server, source.project, source.branch].filter(Boolean).join(' · '),
    60,
  );
  const quick = dangers.length === 0 && quickAnswers(request);
  if (!quick) {
    // The danger comes first, since systems cut the end.
    const message = oneLine([...dangers, gist(request)].join('. '), 160);
    return { title: session, message, context, buttons: REVIEW, sticky: true };
  }
  // The action comes first: a cut title must not hide whether a path is to be read or deleted.
  const title = request.kind === 'approval' ? `${request.title} · ${session}` : session;
  const buttons = quick.buttons.map(({ title, answer }) => ({
    title,
    answer: { ...answer, fingerprint },
  }));
  return { title, message: quick.line, context, buttons, sticky: true };
}

export function summaryAlert(members: WaitingRequest[], hideDetails: boolean): Alert {
  const sessions = new Set(members.map(({ source }) => oneLine(source.ancestry.at(-1) ?? '', 40)));
  return {
    title: `${count(members.length, 'request')} waiting`,
    message: hideDetails ? 'Your agents need decisions.' : oneLine([...sessions].join(', '), 160),
    buttons: REVIEW,
    sticky: true,
  };
}

function fits(text: string, max: number): boolean {
  // Most characters from here on take two columns.
  const columns =
    text.length <= max ? text.replace(/[\u2E80-\uD7FF\uF900-\uFFEF]/g, '..').length : text.length;
  return text.trim() !== '' && columns <= max && !/[\t\n\r\u2028\u2029]/.test(text);
}

/** The whole request as one line, and its answers, if it is plain enough to decide on that. */
function quickAnswers(
  request: AgentRequest,
): { line: string; buttons: { title: string; answer: Answer }[] } | undefined {
  const accept = request.choices.find(({ role }) => role === 'accept');
  const refuse = request.choices.find(({ role }) => role === 'refuse');
  if (!accept || !refuse || request.needsCard || request.warnings.length > 0) return undefined;
  if ([accept, refuse].some(({ alsoSettles, note }) => alsoSettles?.length || note?.required))
    return undefined;

  if (request.kind === 'approval') {
    const [only, ...more] = request.details;
    if (only?.type !== 'code' || more.length > 0 || !fits(only.text, MAX_LINE)) return undefined;
    // A system would reorder the words of a right-to-left command.
    if (hidesCharacters(request) || RIGHT_TO_LEFT.test(only.text)) return undefined;
    const buttons = [
      { title: 'Allow', answer: { choiceId: accept.id } },
      { title: 'Deny', answer: { choiceId: refuse.id } },
    ];
    return { line: only.text, buttons };
  }

  if (request.kind !== 'question' || request.details.length > 0) return undefined;
  const [only, ...more] = request.questions;
  if (!only || more.length > 0 || only.multiple || only.options.length !== 2) return undefined;
  if (only.details || only.secret) return undefined;
  const plain = only.options.every(({ label, preview }) => fits(label, MAX_BUTTON) && !preview);
  if (!plain || !fits(only.text, MAX_LINE) || hidesCharacters(request)) return undefined;
  const buttons = only.options.map(({ label }) => ({
    title: label,
    answer: { choiceId: accept.id, replies: [{ picked: [label], ownWords: '' }] },
  }));
  return { line: only.text, buttons };
}
