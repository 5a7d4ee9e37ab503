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

// Some programs add text of their own before or after a prompt.
const SCRIPT = /CALL (\[.*\])/;
const FAILURE = /FAIL (\d{3}) ([^\n<]*)/;

/** The prompt that makes the model call these tools, all in one step. */
export function script(...calls: ToolCall[]): string {
  return `CALL ${JSON.stringify(calls)}`;
}

/** The prompt that the model answers with this HTTP error. OpenCode retries a 429, and not a 401. */
export function failure(status: number, message: string): string {
  return `FAIL ${status} ${message}`;
}

export function bash(command: string): ToolCall {
  return { tool: 'bash', input: { command, description: 'A command' } };
}

/** The first API reads `filePath`, the second `path`. */
export function write(path: string, content: string): ToolCall {
  return { tool: 'write', input: { filePath: path, path, content } };
}

/** Only a model with `gpt-` in its name has this tool, and it then lacks `edit` and `write`. */
export function patch(...lines: string[]): ToolCall {
  const patchText = ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');
  return { tool: 'apply_patch', input: { patchText } };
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

function lastText({ messages }: Completion): string {
  const { content } = messages.at(-1) ?? {};
  return Array.isArray(content) ? content.map((part) => part.text).join('') : (content ?? '');
}

/** The prompt to obey. A request for a title comes without tools. */
function prompt(completion: Completion): string {
  return completion.tools && completion.messages.at(-1)?.role === 'user'
    ? lastText(completion)
    : '';
}

function nextDelta(completion: Completion): { delta: object; finish: string } {
  const [, scripted] = SCRIPT.exec(prompt(completion)) ?? [];
  if (!scripted) {
    return { delta: { content: `Heard: ${lastText(completion)}` }, finish: 'stop' };
  }
  const calls: ToolCall[] = JSON.parse(scripted);
  const tool_calls = calls.map(({ tool, input }, index) => ({
    index,
    id: `call_${randomUUID()}`,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(input) },
  }));
  return { delta: { tool_calls }, finish: 'tool_calls' };
}

/** An OpenAI-style model that obeys a `script` or a `failure`, and repeats anything else after "Heard: ". */
export async function startScriptedModel(): Promise<{ url: string; close(): void }> {
  const server = createServer(async (request, response) => {
    const completion = (await json(request)) as Completion;
    const [, status, message] = FAILURE.exec(prompt(completion)) ?? [];
    if (status) {
      // A long pause keeps the session retrying for as long as a test looks at it.
      response.writeHead(Number(status), {
        'content-type': 'application/json',
        'retry-after': 600,
      });
      return void response.end(JSON.stringify({ error: { message } }));
    }
    const { delta, finish } = nextDelta(completion);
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
