import * as v from 'valibot';
import { type Card, mapReplies, mcpFormCard } from '../../core/card';
import type { HookInput } from '../hook-message';
import { approvalCard } from './approval';
import type { Decision } from './decision';
import { planCard } from './plan';
import { questionCard } from './question';

const FormSchema = v.object({
  mcp_server_name: v.string(),
  message: v.string(),
  mode: v.optional(v.literal('form')),
  requested_schema: v.unknown(),
});

function permissionCard(input: HookInput, folder: string): Card<Decision> {
  if (input.tool_name === 'AskUserQuestion') return questionCard(input.tool_input);
  if (input.tool_name === 'ExitPlanMode') return planCard(input.tool_input);
  return approvalCard(input, folder);
}

/** The card for a hook that asks. Its replies are what the hook prints. Throws on an unknown shape. */
export function cardOf(input: HookInput, folder: string): Card<object> {
  const hookEventName = input.hook_event_name;
  if (hookEventName === 'Elicitation') {
    const form = v.parse(FormSchema, input);
    const card = mcpFormCard(form.mcp_server_name, form.message, form.requested_schema);
    return mapReplies(card, (reply) => ({ hookSpecificOutput: { hookEventName, ...reply } }));
  }
  const card = permissionCard(input, folder);
  return mapReplies(card, (decision) => ({ hookSpecificOutput: { hookEventName, decision } }));
}
