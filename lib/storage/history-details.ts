import { createPatch, OMIT_HEADERS } from 'diff';
import { changesSecrets, NOT_KEPT } from '@/lib/cards/secret-lines';
import type { WaitingRequest } from '@/lib/model/inbox';
import type { AgentRequest, Answer, Detail } from '@/lib/model/request';

export const MAX_DETAILS_BYTES = 64_000;
/** Each text is cut to the first of these lengths that makes the whole fit. */
const TEXT_LENGTHS = [MAX_DETAILS_BYTES, 16_000, 2_000, 200];
/** Past this many edits, finding a diff would stall the worker. */
const MAX_EDITS = 500;

export interface AnsweredQuestion {
  text: string;
  options: { label: string; description?: string; picked: boolean }[];
  /** The person typed an answer. The words themselves are not kept. */
  typed: boolean;
}

/** A settled request as it was shown, and what was chosen. It holds nothing that was typed. */
export interface HistoryDetails {
  version: 1;
  title: string;
  warnings: string[];
  parts: Detail[];
  plan?: string;
  questions?: AnsweredQuestion[];
  /** The button that was pressed here. */
  choice?: { label: string; consequence?: string };
  /** Some of the request was too large to keep. */
  shortened?: boolean;
}

export function jsonBytes(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

/** Keeps the changed lines of a file, not two copies of it. */
function compact(part: Detail): Detail {
  if ('path' in part && changesSecrets(part)) {
    const { path, action, movedTo } = part;
    return { type: 'patch', path, action, movedTo, patch: NOT_KEPT };
  }
  if (part.type !== 'change' || part.before === null) return part;
  const { before, after, ...file } = part;
  const patch = createPatch('', before, after, '', '', {
    context: 3,
    maxEditLength: MAX_EDITS,
    headerOptions: OMIT_HEADERS,
  });
  return patch
    ? { ...file, type: 'patch', patch }
    : { type: 'code', label: 'File, with too many changes to keep', text: file.path };
}

function bodyOf(request: AgentRequest, answer: Answer | undefined): Partial<HistoryDetails> {
  const parts = request.details.map(compact);
  if (request.kind === 'plan') return { parts, plan: request.markdown };
  if (request.kind === 'form') {
    const fields = request.fields.map(({ label }) => label).join(', ');
    parts.push({ type: 'prose', label: 'Message', text: request.message });
    if (request.url) parts.push({ type: 'code', label: 'Page to visit', text: request.url });
    if (fields) parts.push({ type: 'prose', label: 'Fields (values are not kept)', text: fields });
  }
  if (request.kind !== 'question') return { parts };
  const questions = request.questions.map(({ text, details, options }, index) => {
    const reply = answer?.replies?.[index];
    if (details) parts.push({ type: 'prose', ...details });
    return {
      text,
      options: options.map(({ label, description }) => ({
        label,
        description,
        picked: reply?.picked.includes(label) ?? false,
      })),
      typed: Boolean(reply?.ownWords),
    };
  });
  return { parts, questions };
}

function shorten(details: HistoryDetails, length: number): HistoryDetails {
  let shortened: true | undefined;
  const json = JSON.stringify(details, (_key, value: unknown) => {
    if (typeof value !== 'string' || value.length <= length) return value;
    shortened = true;
    return `${value.slice(0, length)}…`;
  });
  return { ...JSON.parse(json), shortened };
}

/** At most `MAX_DETAILS_BYTES` as JSON. Nothing, for a request that cannot be cut to that. */
export function detailsOf(
  { request, dangers = [] }: WaitingRequest,
  answer: Answer | undefined,
): HistoryDetails | undefined {
  const choice = request.choices.find(({ id }) => id === answer?.choiceId);
  const whole: HistoryDetails = {
    version: 1,
    title: request.title,
    warnings: [...dangers, ...request.warnings],
    parts: [],
    choice: choice && { label: choice.label, consequence: choice.consequence },
    ...bodyOf(request, answer),
  };
  for (const length of TEXT_LENGTHS) {
    const details = shorten(whole, length);
    if (jsonBytes(details) <= MAX_DETAILS_BYTES) return details;
  }
  return undefined;
}
