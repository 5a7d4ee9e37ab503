import type { Home, Output } from '../relay/home';

export const HOOKS_FILE = '~/.session-companion/claude-code-plugin/companion/hooks/hooks.json';

export type SessionHook = (input: object) => Promise<Output>;

/** Reads the plugin's hook once, as a session does at its start, and runs it for each event. */
export function openSession(home: Home, id = 'one'): SessionHook {
  const { command, args } = JSON.parse(home.read(HOOKS_FILE) ?? '').hooks.PermissionRequest[0]
    .hooks[0];
  const [program, ...rest] = args ? [command, ...args] : ['sh', '-c', command];
  const event = { hook_event_name: 'PermissionRequest', session_id: id, cwd: home.project };
  return (input) => home.runWithInput(JSON.stringify({ ...event, ...input }), program, ...rest);
}

export function bash(command: string): object {
  return { tool_name: 'Bash', tool_input: { command } };
}
