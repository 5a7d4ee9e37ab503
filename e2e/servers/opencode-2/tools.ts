import { script, type ToolCall } from '../opencode/scripted-model';

export function shell(command: string, more: object = {}): ToolCall {
  return { tool: 'shell', input: { command, ...more } };
}

export function write(path: string, content: string): ToolCall {
  return { tool: 'write', input: { path, content } };
}

/** Runs a script, which is how the model reaches MCP tools and some of OpenCode's own. */
export function execute(code: string): ToolCall {
  return { tool: 'execute', input: { code } };
}

/** Starts a sub-agent that makes these calls. */
export function subagent(...calls: ToolCall[]): ToolCall {
  const input = { agent: 'general', description: 'Helper', prompt: script(...calls) };
  return { tool: 'subagent', input };
}
