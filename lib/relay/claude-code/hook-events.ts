export const AGENT_ID = 'claude-code';

/** Their hooks wait for an answer. */
export const ASKING_EVENTS = ['PermissionRequest', 'Elicitation'];

/** They come once or twice in a turn. Claude Code waits for their hooks, which keeps them in order. */
export const ORDERED_EVENTS = [
  ...['SessionStart', 'SessionEnd', 'UserPromptSubmit', 'Stop', 'StopFailure'],
  ...['SubagentStart', 'SubagentStop'],
];

/** Their hooks run in the background, so as not to hold up a tool call, and can arrive late. */
export const BACKGROUND_EVENTS = [
  ...['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PostToolBatch', 'ElicitationResult'],
];

/** For a form, and for a sub-agent in the background, no dialog shows until the hook has ended. */
export function hidesDialog(input: { hook_event_name: string; agent_id?: string }): boolean {
  return input.hook_event_name === 'Elicitation' || input.agent_id !== undefined;
}
