import * as v from 'valibot';
import { APPROVE, grant, REVISE, SEND, SKIP } from '@/lib/cards/choices';
import { otherFields } from '@/lib/cards/details';
import { planCard, questionCard } from '@/lib/cards/input-cards';
import { MAX_TEXT_LENGTH } from '@/lib/protocol/relay';
import { type Card, NOTE, wordsOf } from '../../core/card';
import type { LocalWorkspace } from '../../core/disk';
import { allowing, refusing } from './decision';
import { MODES } from './grants';

// Claude Code ignores a yes to a question or a plan that comes without `updatedInput`.

const text = v.optional(v.string());
const QuestionSchema = v.looseObject({
  question: v.string(),
  header: text,
  multiSelect: v.optional(v.boolean(), false),
  options: v.array(v.object({ label: v.string(), description: text, preview: text })),
});
export const AskSchema = v.looseObject({ questions: v.array(QuestionSchema) });

export function askCard(input: unknown): Card<object> {
  v.assert(AskSchema, input);
  const questions = input.questions.map(({ question, header, multiSelect, options }, index) => ({
    ...{ id: String(index), text: question, header, options, multiple: Boolean(multiSelect) },
    ...{ allowsOwnWords: true, maxLength: MAX_TEXT_LENGTH },
  }));
  const send = allowing(SEND, (answer) => {
    const answers = questions.map(({ text }, index) => [text, wordsOf(answer, index).join(', ')]);
    return { updatedInput: { ...input, answers: Object.fromEntries(answers) } };
  });
  const options = [send, refusing(SKIP, 'The user chose not to answer.')];
  return { ...questionCard(questions, otherFields(input, ['questions'])), options };
}

const PlanSchema = v.looseObject({ plan: v.string(), planFilePath: text });
const MODE_LABELS = [
  ['auto', 'Approve and use auto mode'],
  ['acceptEdits', 'Approve and accept edits'],
  ['default', 'Approve and review each edit'],
] as const;

export function exitPlanCard(input: unknown, { disk }: LocalWorkspace): Card<object> {
  v.assert(PlanSchema, input);
  // The person can edit the plan's file while Claude Code asks.
  const plan = (input.planFilePath ? disk.readText(input.planFilePath) : undefined) ?? input.plan;
  const updatedInput = { ...input, plan };
  const consequence = 'Claude Code starts, in the mode that it was in before it planned.';
  const note = { ...NOTE, label: 'What should change', required: true };
  const options = [
    allowing({ ...APPROVE, consequence }, () => ({
      updatedInput,
    })),
    refusing({ ...REVISE, note }, 'Change the plan.'),
    ...MODE_LABELS.map(([mode, label]) =>
      allowing(
        grant(`approve-${mode}`, label, `${MODES[mode]}, for the rest of this session.`),
        () => ({
          updatedInput,
          updatedPermissions: [{ type: 'setMode', mode, destination: 'session' }],
        }),
      ),
    ),
  ];
  return { ...planCard(plan, otherFields(input, ['plan', 'planFilePath'])), options };
}
