import type { WaitingRequest } from '@/lib/model/inbox';
import type { AgentRequest, Detail } from '@/lib/model/request';
import type { ListedRequest } from '../protocol';

/** A request with more characters than this is sent whole only once its card is in view. */
const MAX_UNASKED = 50_000;
/** A port's message holds 64 MiB. */
const MAX_BYTES = 60_000_000;
/** This many always fit a message, though JSON may spend six bytes on a character. */
export const MESSAGE_CHARACTERS = MAX_BYTES / 6;
const PREVIEW = 200;
const TOO_LARGE = 'This request is too large to show here. Read it in the agent’s own window.';

export function textLength(value: unknown): number {
  if (typeof value === 'string') return value.length;
  return Object.values(value ?? {}).reduce((sum: number, part) => sum + textLength(part), 0);
}

/** A request as a page gets it. The backend's own data stays behind. */
export function listed(item: WaitingRequest, wantsWhole: boolean): ListedRequest {
  const request = { ...item.request, wire: undefined };
  if (textLength(request) <= MAX_UNASKED) return { ...item, request };
  if (!wantsWhole) return { ...item, request: abridge(request), abridged: true };
  if (new Blob([JSON.stringify(request)]).size <= MAX_BYTES) return { ...item, request };
  const choices = request.choices.filter(({ role }) => role === 'refuse');
  const details = request.details.map(nameOnly);
  return { ...item, request: { ...abridge(request), details, choices, unanswerable: TOO_LARGE } };
}

function abridge(request: AgentRequest): AgentRequest {
  return {
    ...request,
    ...(request.kind === 'plan' && { markdown: `${request.markdown.slice(0, PREVIEW)}…` }),
    ...(request.kind === 'question' && { questions: [] }),
    ...(request.kind === 'form' && { message: request.message.slice(0, PREVIEW), fields: [] }),
    details: request.details.map((detail) =>
      'path' in detail ? { type: 'patch', path: detail.path, patch: '' } : nameOnly(detail),
    ),
  };
}

function nameOnly(detail: Detail): Detail {
  if ('path' in detail) return { type: 'prose', label: 'File', text: detail.path };
  const { text } = detail;
  return { ...detail, text: text.length > PREVIEW ? `${text.slice(0, PREVIEW)}…` : text };
}
