import type { EndedTurn } from '@/lib/model/inbox';
import { firstLine, preview } from '@/lib/model/preview';
import type { AgentRequest } from '@/lib/model/request';
import { oneLine } from '@/lib/model/text';
import type { IconName } from '../../ui/icon';

export interface Summary {
  kind: string;
  icon: IconName;
  /** The one line that tells this request from others of its kind. */
  gist: string;
  isCode?: boolean;
}

export function summarize(request: AgentRequest): Summary {
  const summary = describe(request);
  return { ...summary, gist: oneLine(summary.gist) || oneLine(request.title) };
}

function describe(request: AgentRequest): Summary {
  switch (request.kind) {
    case 'question':
      return { kind: 'Question', icon: 'question', gist: request.questions[0]?.text ?? '' };
    case 'form':
      return { kind: 'Form', icon: 'form', gist: request.message };
    case 'plan':
      return { kind: 'Plan', icon: 'plan', gist: firstLine(request.markdown) };
    case 'tool-result':
      return { kind: 'Tool result', icon: 'tool-result', gist: request.title };
    case 'approval':
      return describeApproval(request);
  }
}

function describeApproval({ title, details }: AgentRequest): Summary {
  const [file, ...files] = details.filter((detail) => 'path' in detail);
  const texts = details.filter((detail) => 'text' in detail);
  const command = texts.find(({ isCommand }) => isCommand);
  if (command) return { kind: 'Command', icon: 'command', gist: command.text, isCode: true };
  const more = files.length > 0 ? ` +${files.length}` : '';
  if (file) return { kind: 'Edit', icon: 'file', gist: pathEnd(file.path) + more, isCode: true };
  return { kind: 'Approval', icon: 'approval', gist: texts[0] ? `${title}: ${texts[0].text}` : '' };
}

/** A row is cut off at its end, where a long path has the file's name. */
function pathEnd(path: string): string {
  const end = path
    .split(/(?=[\\/])/)
    .slice(-2)
    .join('');
  return end === path ? path : `…${end}`;
}

export function summarizeTurn({ ending, error, message = '' }: EndedTurn): Summary {
  return { ...ENDINGS[ending], gist: error ? oneLine(error) : preview(message) };
}

export const ENDINGS: Record<EndedTurn['ending'], Omit<Summary, 'gist'>> = {
  finished: { kind: 'Finished', icon: 'finished' },
  failed: { kind: 'Failed', icon: 'failed' },
  interrupted: { kind: 'Interrupted', icon: 'failed' },
};
