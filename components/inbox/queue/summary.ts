import { type Subject, subjectOf } from '@/lib/cards/summary';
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

const TYPES: Record<Subject['type'], Omit<Summary, 'gist'>> = {
  approval: { kind: 'Approval', icon: 'approval' },
  command: { kind: 'Command', icon: 'command', isCode: true },
  edit: { kind: 'Edit', icon: 'file', isCode: true },
  question: { kind: 'Question', icon: 'question' },
  form: { kind: 'Form', icon: 'form' },
  plan: { kind: 'Plan', icon: 'plan' },
  'tool-result': { kind: 'Tool result', icon: 'tool-result' },
};

export function summarize(request: AgentRequest): Summary {
  const { type, text } = subjectOf(request);
  return { ...TYPES[type], gist: oneLine(text) || oneLine(request.title) };
}
