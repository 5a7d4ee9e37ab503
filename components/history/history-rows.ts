import type { Detail } from '@/lib/model/request';
import { RESOLUTION_TEXT, type Resolution } from '@/lib/model/resolution';
import { roughDuration } from '@/lib/model/text';
import type { HistoryRow } from '@/lib/storage/history';

/** Release 1.0.0 stored the label of the button that was pressed, or a backend's own words. */
const RELEASED_WORDING = new Map<string, Resolution>([
  ['Allow once', 'allowed'],
  ['Always allow', 'allowed'],
  ['Always allowed', 'allowed'],
  ['Allow this folder', 'allowed'],
  ['Allow this path', 'allowed'],
  ['Allow for this session', 'allowed'],
  ['Deny', 'denied'],
  ['Deny and redirect', 'denied'],
  ['Send answer', 'answered'],
  ['Send result', 'answered'],
  ['Result sent', 'answered'],
  ['Error sent', 'answered'],
  ['Skip', 'skipped'],
  ['Decline', 'declined'],
  ['Cancel', 'cancelled'],
  ['Approve plan', 'approved'],
  ['Approve and accept edits', 'approved'],
  ['Approve in a new session', 'approved'],
  ['Request changes', 'changes-requested'],
]);

const moment = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

export function outcomeOf({ decision }: HistoryRow): string {
  const resolution = RELEASED_WORDING.get(decision);
  return resolution ? RESOLUTION_TEXT[resolution] : decision;
}

/** The choice behind the outcome, where it is known. */
export function choiceOf({ decision, details }: HistoryRow): string | undefined {
  return details?.choice?.label ?? (RELEASED_WORDING.has(decision) ? decision : undefined);
}

export function settlementOf({ settledAt, unconfirmed, where, waitedMs }: HistoryRow): string {
  const settled = unconfirmed ? 'settled' : `settled ${where}`;
  return `${moment.format(settledAt)} · ${settled} after ${roughDuration(waitedMs)}`;
}

/** A request's key starts with its connection's id and its session's, both percent-encoded. */
export function transcriptUrl({ key }: HistoryRow): string {
  const [connection, session] = key.split('/');
  return `/panel.html?connection=${connection}&session=${session}&view=transcript`;
}

function textsOf(part: Detail): (string | undefined)[] {
  if (!('path' in part)) return [part.label, part.text];
  return [part.path, part.movedTo, part.type === 'patch' ? part.patch : part.after];
}

/** All that a row shows, folded or not. */
export function searchTexts(row: HistoryRow): (string | undefined)[] {
  const { title, warnings = [], parts = [], plan, questions = [], choice } = row.details ?? {};
  return [
    row.session,
    row.server,
    row.agent,
    row.project,
    row.branch,
    row.asked,
    row.unconfirmed ? 'Unconfirmed' : undefined,
    outcomeOf(row),
    choiceOf(row),
    choice?.consequence,
    settlementOf(row),
    title,
    plan,
    ...warnings,
    ...parts.flatMap(textsOf),
    ...questions.flatMap(({ text, options }) => [
      text,
      ...options.flatMap(({ label, description }) => [label, description]),
    ]),
  ];
}
