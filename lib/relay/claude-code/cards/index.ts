import * as v from 'valibot';
import { type Card, mcpFormCard } from '../../core/card';
import { workspaceAt } from '../../core/disk';
import type { HookInput } from '../hook-message';
import { toolCard } from './approval';
import { askCard, exitPlanCard } from './inputs';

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
    const {
      mcp_server_name: server,
      message,
      requested_schema: schema,
    } = v.parse(FormSchema, input);
    return mcpFormCard({ server, message, schema }, (result) => ({
      hookSpecificOutput: { hookEventName: 'Elicitation', ...result },
    }));
  }
  const workspace = workspaceAt(folder);
  if (input.tool_name === 'AskUserQuestion') return askCard(input.tool_input);
  if (input.tool_name === 'ExitPlanMode') return exitPlanCard(input.tool_input, workspace);
  return toolCard(input, workspace);
}
