export const AGENT_ID = 'claude-code';

/** Their hooks wait for an answer. */
export const ASKING_EVENTS = ['PermissionRequest', 'Elicitation'];

export const TURN_END_EVENTS = ['Stop', 'StopFailure', 'SubagentStop'];

/** They come once or twice in a turn. Claude Code waits for their hooks, which keeps them in order. */
export const REPORTING_EVENTS = [
  ...['SessionStart', 'SessionEnd', 'UserPromptSubmit', 'SubagentStart', 'ElicitationResult'],
  ...TURN_END_EVENTS,
];

/** Reporting events that an older Claude Code does not know, the newest first. */
export const NEWER_EVENTS = ['Interrupt', 'PermissionDenied'];

/** For a form, and for a sub-agent in the background, no dialog shows until the hook has ended. */
export function hidesDialog(input: { hook_event_name: string; agent_id?: string }): boolean {
  return input.hook_event_name === 'Elicitation' || input.agent_id !== undefined;
}
