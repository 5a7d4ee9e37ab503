// Hooks import this file, so it loads no library.

export const AGENT_ID = 'claude-code';
export const AGENT_NAME = 'Claude Code';

/** Their hooks wait for an answer. */
export const ASKING_EVENTS = ['PermissionRequest', 'Elicitation'];

/** Reporting events that an older Claude Code does not know, the newest first. */
export const NEWER_EVENTS = ['Interrupt', 'PermissionDenied'];

/** None comes for an ordinary tool call. Claude Code waits for their hooks, which keeps them in order. */
export const REPORTING_EVENTS = [
  ...['SessionStart', 'SessionEnd', 'UserPromptSubmit', 'Stop', 'StopFailure'],
  ...['SubagentStart', 'SubagentStop', 'ElicitationResult', 'Notification'],
  ...NEWER_EVENTS,
];

/**
 * Whether nobody may be asked until the hook has ended. That is so for a form, and in a terminal
 * for a sub-agent in the background, which looks just like one in the foreground.
 */
export function mayHideDialog(
  input: { hook_event_name: string; agent_id?: string },
  isAttended: boolean,
): boolean {
  return input.hook_event_name === 'Elicitation' || (isAttended && input.agent_id !== undefined);
}
