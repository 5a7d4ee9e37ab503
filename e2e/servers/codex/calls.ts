// The calls of Codex's default model.
import type { ToolCall } from '../relay/script';

export const DIALOG = /Would you like to/;

export function call(name: string, input: object, namespace?: string): ToolCall[] {
  return [{ name, input, namespace }];
}

/** One tool of a script, which is given as long as it needs, approval included. */
export function scripted(tool: string, input: unknown): ToolCall[] {
  const script = `// @exec: {"yield_time_ms": 170000}\ntext(await tools.${tool}(${JSON.stringify(input)}))`;
  return call('exec', { script }, 'functions');
}

/** A command inside the sandbox, which asks nothing. */
export function run(cmd: string, rest: object = {}): ToolCall[] {
  return scripted('exec_command', { cmd, yield_time_ms: 30_000, ...rest });
}

/** A command outside the sandbox, which needs an approval. */
export function escalated(cmd: string, rest: object = {}): ToolCall[] {
  const why = { sandbox_permissions: 'require_escalated', justification: 'As you asked' };
  return run(cmd, { ...why, ...rest });
}

export function patch(...lines: string[]): ToolCall[] {
  return scripted('apply_patch', ['*** Begin Patch', ...lines, '*** End Patch'].join('\n'));
}

/** Questions that do not pause the turn. Each has the options SQLite and Postgres. */
export function askAside(...titles: string[]): ToolCall[] {
  const questions = titles.map((title) => ({ title, options: ['SQLite', 'Postgres'] }));
  return call('request_user_input_async', { questions }, 'functions');
}

/** Waits until a message comes. */
export const SLEEP = call('sleep', { duration_ms: 170_000 }, 'clock');

export function delegate(message: string): ToolCall[] {
  const task_name = message.toLowerCase().replace(/\W+/g, '_');
  return call('spawn_agent', { task_name, message, fork_turns: 'none' }, 'collaboration');
}
