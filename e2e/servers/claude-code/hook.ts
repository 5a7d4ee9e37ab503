import { type Home, type Output, RELAY_PROGRAM } from '../relay/home';

/** Starts the hook as Claude Code would, by default for a permission. Resolves when it exits. */
export function startHook(home: Home, input: object): Promise<Output> {
  const event = {
    hook_event_name: 'PermissionRequest',
    session_id: 'one',
    cwd: home.project,
    ...input,
  };
  return home.runWithInput(JSON.stringify(event), 'node', RELAY_PROGRAM, 'claude-code-hook');
}
