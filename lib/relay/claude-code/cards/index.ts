import * as v from 'valibot';
import { APPROVE, grant, SKIP } from '@/lib/cards/choices';
import { otherFields } from '@/lib/cards/details';
import { planCard } from '@/lib/cards/input-cards';
import { asRecord, type JsonRecord } from '@/lib/model/json';
import { type Card, mcpFormCard, questionsCard, REQUEST_CHANGES } from '../../core/card';
import { type LocalWorkspace, workspaceAt } from '../../core/disk';
import type { HookInput } from '../hook-message';
import { toolCard } from './approval';
import { allowed, allowing, MODES, refusing } from './decisions';

// Claude Code ignores a yes to a question or a plan that comes without `updatedInput`.

function askCard(input: JsonRecord): Card<object> {
  // `metadata` is for Claude Code's own statistics, and its terminal does not show it either.
  return questionsCard(input.questions, otherFields(input, ['questions', 'metadata']), {
    send(given) {
      const answers = Object.fromEntries(given.map(({ text, words }) => [text, words.join(', ')]));
      return allowed({ updatedInput: { ...input, answers } });
    },
    skip: refusing(SKIP, 'The user chose not to answer.'),
  });
}

const PlanSchema = v.looseObject({ plan: v.string(), planFilePath: v.optional(v.string()) });
const MODE_LABELS = [
  ['auto', 'Approve and use auto mode'],
  ['acceptEdits', 'Approve and accept edits'],
  ['default', 'Approve and review each edit'],
] as const;

function exitPlanCard(input: unknown, { disk }: LocalWorkspace): Card<object> {
  v.assert(PlanSchema, input);
  // The person can edit the plan's file while Claude Code asks.
  const plan = (input.planFilePath ? disk.readText(input.planFilePath) : undefined) ?? input.plan;
  const updatedInput = { ...input, plan };
  const consequence = 'Claude Code starts, in the mode that it was in before it planned.';
  const options = [
    allowing({ ...APPROVE, consequence }, { updatedInput }),
    refusing(REQUEST_CHANGES, 'Change the plan.'),
    ...MODE_LABELS.map(([mode, label]) => {
      const choice = grant(
        `approve-${mode}`,
        label,
        `${MODES[mode]}, for the rest of this session.`,
      );
      const updatedPermissions = [{ type: 'setMode', mode, destination: 'session' }];
      return allowing(choice, { updatedInput, updatedPermissions });
    }),
  ];
  return { ...planCard(plan, otherFields(input, ['plan', 'planFilePath'])), options };
}

export const FormSchema = v.object({
  mcp_server_name: v.string(),
  message: v.string(),
  mode: v.optional(v.literal('form')),
  requested_schema: v.unknown(),
});

/**
 * The card for a hook that asks, from the disk as it is now. Its replies are what the hook prints.
 * Throws on an unknown shape.
 */
export function cardOf(input: HookInput, folder: string): Card<object> {
  if (input.hook_event_name === 'Elicitation') {
    const form = v.parse(FormSchema, input);
    return mcpFormCard(form.mcp_server_name, form.message, form.requested_schema, (result) => ({
      hookSpecificOutput: { hookEventName: 'Elicitation', ...result },
    }));
  }
  const workspace = workspaceAt(folder);
  if (input.tool_name === 'AskUserQuestion') return askCard(asRecord(input.tool_input));
  if (input.tool_name === 'ExitPlanMode') return exitPlanCard(input.tool_input, workspace);
  return toolCard(input, workspace);
}
