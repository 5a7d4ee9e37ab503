import { quickAnswers } from '@/lib/cards/quick-answers';
import { gist } from '@/lib/cards/summary';
import type { WaitingRequest } from '@/lib/model/inbox';
import type { Answer } from '@/lib/model/request';
import type { Sound } from '@/lib/model/settings';
import { count, oneLine } from '@/lib/model/text';

export interface Alert {
  title: string;
  message: string;
  /** Systems that lack a place for it leave it out. */
  context?: string;
  /** A button without an answer leads to the inbox. */
  buttons: { title: string; answer?: Answer }[];
  /** Stays until it is cleared, where the system allows. */
  sticky: boolean;
  /** News, which a later run of the browser must not show again. */
  isOnce?: boolean;
  /** Plays in place of the system's own. */
  sound?: Sound;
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
  const quick = quickAnswers(waiting);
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
