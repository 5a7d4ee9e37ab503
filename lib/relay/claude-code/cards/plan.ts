import * as v from 'valibot';
import type { Choice } from '@/lib/model/request';
import { type Card, NOTE, type Option, otherFields } from '../../core/card';
import { type Decision, refusing } from './decision';
import { ACCEPTS_EDITS } from './grants';

const InputSchema = v.looseObject({ plan: v.string() });

export function planCard(toolInput: unknown): Card<Decision> {
  const input = v.parse(InputSchema, toolInput);
  const approving = (mode: string, choice: Omit<Choice, 'id'>): Option<Decision> => ({
    ...choice,
    id: `approve-${mode}`,
    resolution: 'approved',
    // An allow without the input does nothing for a plan.
    reply: () => ({
      behavior: 'allow',
      updatedInput: input,
      updatedPermissions: [{ type: 'setMode', mode, destination: 'session' }],
    }),
  });
  const note = { ...NOTE, label: 'What should change', required: true };
  return {
    kind: 'plan',
    title: 'Approve a plan',
    markdown: input.plan,
    revision: 1,
    details: otherFields(input, ['plan', 'planFilePath']),
    warnings: [],
    options: [
      approving('default', {
        label: 'Approve plan',
        role: 'accept',
        consequence: 'Claude Code starts, and asks before each edit.',
      }),
      refusing(
        { id: 'revise', label: 'Request changes', role: 'refuse', note },
        'Change the plan.',
      ),
      approving('acceptEdits', {
        label: 'Approve and accept edits',
        role: 'other',
        consequence: `Claude Code starts. ${ACCEPTS_EDITS}, for the rest of this session.`,
      }),
    ],
  };
}
