import type { AgentRequest } from './request';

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
