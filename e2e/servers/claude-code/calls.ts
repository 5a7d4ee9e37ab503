import type { Reply, ToolCall } from '../relay/script';

export const DIALOG = /Do you want to proceed/;

export function call(name: string, input: object): ToolCall[] {
  return [{ name, input }];
}

export function bash(command: string, rest: object = {}): ToolCall[] {
  return call('Bash', { command, description: 'As you asked', ...rest });
}

/** Creates `<name>.began`, and runs until the test writes `<name>.go`. */
export function gate(name: string): string {
  return `touch ${name}.began; until [ -f ${name}.go ]; do sleep 0.1; done`;
}

/** Starts a sub-agent, which Claude Code runs in the background. */
export function delegate(prompt: string, rest: object = {}): ToolCall[] {
  const input = { description: 'Helper', prompt, subagent_type: 'general-purpose' };
  return call('Agent', { ...input, ...rest });
}

/** Enters plan mode and writes a plan to the file that Claude Code names. */
export function planning(content: string): Reply[] {
  const pathIn = (request: string) => /\/[\w./-]+\/plans\/[\w-]+\.md/.exec(request)?.[0];
  return [
    call('EnterPlanMode', {}),
    (request) => call('Write', { file_path: pathIn(request), content }),
  ];
}
