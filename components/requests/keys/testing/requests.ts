import type { AgentRequest, Choice, Question } from '@/lib/model/request';

const YES: Choice = { id: 'yes', label: 'Yes', role: 'accept' };
const NO: Choice = { id: 'no', label: 'No', role: 'refuse' };
const GRANTS: Choice[] = ['session', 'always'].map((id) => ({ id, label: id, role: 'other' }));
const COMMON = { id: 'r', sessionId: 's', title: '', details: [], warnings: [] };

export const APPROVAL: AgentRequest = {
  ...COMMON,
  kind: 'approval',
  choices: [YES, NO, ...GRANTS],
};

export const PLAN: AgentRequest = {
  ...COMMON,
  kind: 'plan',
  markdown: '',
  revision: 1,
  choices: [
    YES,
    { ...NO, note: { label: 'Feedback', required: false, maxLength: 999 } },
    ...GRANTS,
  ],
};

/** By default a question takes one of the options A, B and C, or the person's own words. */
export function asking(...parts: Partial<Question>[]): AgentRequest {
  const options = [...'ABC'].map((label) => ({ label }));
  const common = { text: '', options, multiple: false, allowsOwnWords: true };
  const questions = parts.map((part, index) => ({ id: `q${index}`, ...common, ...part }));
  return { ...COMMON, kind: 'question', questions, choices: [YES, NO] };
}
