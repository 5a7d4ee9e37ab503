/** Rows in the shape that Copilot CLI 1.0.102 writes to `events.jsonl`. */
export class CopilotLog {
  readonly rows: Record<string, unknown>[] = [];
  agentId?: string;
  time = Date.now();

  constructor(private readonly onLine?: (line: string) => void) {}

  add(type: string, data: object = {}): this {
    const { agentId, rows } = this;
    const timestamp = new Date(this.time++).toISOString();
    const row = { type, data, agentId, id: `row-${rows.length}`, timestamp, parentId: null };
    rows.push(row);
    this.onLine?.(`${JSON.stringify(row)}\n`);
    return this;
  }

  prompt(content: string): this {
    return this.add('user.message', { content, interactionId: `for ${content}` });
  }

  call(toolCallId: string, toolName: string, input: unknown): this {
    return this.add('assistant.turn_start', { turnId: '0' })
      .add('assistant.message', { content: '', toolRequests: [{ toolCallId }] })
      .add('tool.execution_start', { toolCallId, toolName, arguments: input });
  }

  result(toolCallId: string, content: string, rest: object = {}): this {
    const data = { toolCallId, success: true, result: { content }, ...rest };
    return this.add('tool.execution_complete', data).add('assistant.turn_end');
  }

  say(content: string, turnId = '1'): this {
    return this.add('assistant.turn_start', { turnId })
      .add('assistant.message', { content, toolRequests: [] })
      .add('assistant.turn_end');
  }

  askToRun(requestId: string, fullCommandText: string, toolCallId = 'call'): this {
    const permissionRequest = { kind: 'shell', toolCallId, fullCommandText };
    return this.add('permission.requested', { requestId, permissionRequest });
  }

  decide(requestId: string, kind: string): this {
    return this.add('permission.completed', { requestId, result: { kind } });
  }
}
