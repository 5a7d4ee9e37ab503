import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ToolCall {
  tool: string;
  input: object;
}

interface Completion {
  tools?: unknown[];
  messages: { role: string; content: string | { text?: string }[] | null }[];
}

const MARKER = 'CALL ';

/** The prompt that makes the model call these tools, all in one step. */
export function script(...calls: ToolCall[]): string {
  return MARKER + JSON.stringify(calls);
}

export function bash(command: string): ToolCall {
  return { tool: 'bash', input: { command, description: 'A command' } };
}

/** The first engine reads `filePath`, the second `path`. */
export function write(path: string, content: string): ToolCall {
  return { tool: 'write', input: { filePath: path, path, content } };
}

export function question(text: string, ...labels: string[]): ToolCall {
  const options = labels.map((label) => ({ label, description: `Choose ${label}` }));
  return {
    tool: 'question',
    input: { questions: [{ question: text, header: 'Choice', options }] },
  };
}

/** Starts a sub-agent that makes these calls. */
export function task(...calls: ToolCall[]): ToolCall {
  const input = { description: 'Helper', prompt: script(...calls), subagent_type: 'general' };
  return { tool: 'task', input };
}

function nextDelta({ tools, messages }: Completion): { delta: object; finish: string } {
  const { role, content } = messages.at(-1) ?? {};
  const text = Array.isArray(content) ? content.map((part) => part.text).join('') : (content ?? '');
  if (!tools || role !== 'user' || !text.startsWith(MARKER)) {
    return { delta: { content: `Heard: ${text}` }, finish: 'stop' };
  }
  const calls: ToolCall[] = JSON.parse(text.slice(MARKER.length));
  const tool_calls = calls.map(({ tool, input }, index) => ({
    index,
    id: `call_${randomUUID()}`,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(input) },
  }));
  return { delta: { tool_calls }, finish: 'tool_calls' };
}

/** An OpenAI-style model that obeys a `script`, and repeats anything else after "Heard: ". */
export async function startScriptedModel(): Promise<{ url: string; close(): void }> {
  const server = createServer(async (request, response) => {
    const { delta, finish } = nextDelta((await json(request)) as Completion);
    const usage = { prompt_tokens: 1000, completion_tokens: 200, total_tokens: 1200 };
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: finish }], usage },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const chunk of chunks) response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    response.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close().closeAllConnections(),
  };
}
