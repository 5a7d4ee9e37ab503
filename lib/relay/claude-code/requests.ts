import type { HookCall } from '../agent';
import { readCard } from '../core/card';
import { cardOf } from './cards';
import type { Conversation } from './conversation';
import { askOf } from './dialogs/ask';
import type { Dialogs, HookedRequest } from './dialogs/dialogs';
import type { ToolCall } from './dialogs/tool-calls';
import { AGENT_NAME } from './hook-events';
import { type HookMessage, monotonicStart } from './hook-message';

/** Hands the request of a hook to `dialogs`, and ties it to its call in the transcript. */
export function openRequest(
  dialogs: Dialogs,
  asker: Conversation,
  { message, hook, project }: { message: HookMessage; hook: HookCall; project: string },
): void {
  const { input } = message;
  const { hook_event_name: type, tool_name: tool } = input;
  let call: ToolCall | undefined;
  const asked: HookedRequest = {
    ...{ sessionId: asker.id, key: message.hookId, source: { type, raw: input }, hook },
    ask: askOf(message, project, monotonicStart(message)),
    draw: () => ({
      ...readCard(AGENT_NAME, input, () => cardOf(input, project)),
      // An agent goes no further until all calls of one reply have ended.
      stepId: `${asker.id}/${input.prompt_id}`,
    }),
    readsDisk: ['Edit', 'Write', 'NotebookEdit', 'Read', 'ExitPlanMode'].includes(tool ?? ''),
    callId: () => call?.id,
    formServer: type === 'Elicitation' ? input.mcp_server_name : undefined,
  };
  dialogs.add(asked);
  if (tool === undefined) return;
  call = asker.calls.follow(tool, input.tool_input, message.startedAt, (wasAllowed) =>
    dialogs.onCallOutcome(asked, wasAllowed),
  );
}
