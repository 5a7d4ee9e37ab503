import { firstLine } from '@/lib/model/preview';
import type { AgentRequest } from '@/lib/model/request';

/** What is asked, in the request's own words, for a notification or the history. */
export function gist(request: AgentRequest): string {
  if (request.kind === 'question' && request.questions.length > 0) {
    return request.questions.map(({ text }) => text).join(' ');
  }
  if (request.kind === 'form' && request.message) return request.message;
  const [first] = request.details;
  if (!first) return request.title;
  if ('text' in first) return `${request.title}: ${first.text}`;
  const paths = request.details.flatMap((detail) => ('path' in detail ? detail.path : []));
  return `${request.title}: ${paths.join(', ')}`;
}

/** A request in a row of a list, where an icon tells its type. */
export interface Subject {
  type: AgentRequest['kind'] | 'command' | 'edit';
  /** What tells this request from others of its type. It may be empty, or have many lines. */
  text: string;
}

export function subjectOf(request: AgentRequest): Subject {
  const { kind: type, title, details } = request;
  if (request.kind === 'question') return { type, text: request.questions[0]?.text ?? '' };
  if (request.kind === 'form') return { type, text: request.message };
  if (request.kind === 'plan') return { type, text: firstLine(request.markdown) };
  if (type === 'tool-result') return { type, text: title };
  const command = details.filter((detail) => 'text' in detail).find(({ isCommand }) => isCommand);
  if (command) return { type: 'command', text: command.text };
  const [file, ...more] = details.filter((detail) => 'path' in detail);
  if (!file) return { type, text: gist(request) };
  // A row is cut off at its end, where a long path has the file's name.
  const names = file.path.split(/(?=[\\/])/);
  const path = names.length > 2 ? `…${names.slice(-2).join('')}` : file.path;
  return { type: 'edit', text: more.length > 0 ? `${path} +${more.length}` : path };
}
