import type { AgentRequest } from '@/lib/model/request';
import { oneLine } from '@/lib/model/text';

/** `storage.session` holds 10 MB in all, and one request can carry a file of that size. */
const MAX_SAVED_CHARACTERS = 32_000;

/** What is asked, in the request's own words, for a notification or the history. */
export function gist(request: AgentRequest): string {
  if (request.kind === 'question' && request.questions.length > 0) {
    return request.questions.map(({ text }) => text).join(' ');
  }
  if (request.kind === 'form' && request.message) return request.message;
  const [first] = request.details;
  if (!first) return request.title;
  return `${request.title}: ${'path' in first ? first.path : first.text}`;
}

/** The request itself if it is small; otherwise a stand-in that counts but cannot be answered. */
export function withoutBulk(request: AgentRequest): AgentRequest {
  return textLength(request) > MAX_SAVED_CHARACTERS ? standIn(request) : request;
}

function textLength(value: unknown): number {
  if (typeof value === 'string') return value.length;
  return Object.values(value ?? {}).reduce((sum: number, part) => sum + textLength(part), 0);
}

function standIn(request: AgentRequest): AgentRequest {
  return {
    ...request,
    ...(request.kind === 'plan' && { markdown: '' }),
    ...(request.kind === 'question' && { questions: [] }),
    ...(request.kind === 'form' && { fields: [] }),
    details: [{ type: 'prose', label: 'In short', text: oneLine(gist(request), 200) }],
    choices: [],
    partial: true,
    unanswerable: 'This request is long, and has to be read from the server again.',
  };
}
