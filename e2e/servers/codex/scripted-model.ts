import { randomUUID } from 'node:crypto';
import { eventStream, LAST_MESSAGE, type ModelMessage, type Scripts } from '../relay/script';

interface Item {
  type?: string;
  role?: string;
  content?: { text?: string; encrypted_content?: string }[];
}

/** Calls that follow one another are one reply. */
function messagesOf(input: Item[]): (string[] | null)[] {
  const isCall = (item?: Item): boolean => item?.type?.endsWith('_call') ?? false;
  return input.map(({ type, role, content = [] }, index) => {
    if (isCall({ type }) && !isCall(input[index - 1])) return null;
    // A sub-agent's task, which only a real model server would encrypt.
    if (type === 'agent_message') return content.map((part) => part.encrypted_content ?? '');
    return role === 'user' ? content.map(({ text }) => text ?? '') : [];
  });
}

function itemsOf({ thinking, text, calls = [] }: ModelMessage): object[] {
  const items: object[] = [];
  if (thinking) {
    const summary = [{ type: 'summary_text', text: thinking }];
    items.push({ type: 'reasoning', id: `rs_${randomUUID()}`, summary });
  }
  if (text) {
    const content = [{ type: 'output_text', text }];
    items.push({ type: 'message', id: `msg_${randomUUID()}`, role: 'assistant', content });
  }
  for (const { name, namespace, input } of calls) {
    const call = { type: 'function_call', call_id: `call_${randomUUID()}`, name, namespace };
    // The default model runs commands and edits from a script, which is no JSON.
    if ('script' in input) items.push({ ...call, type: 'custom_tool_call', input: input.script });
    else items.push({ ...call, arguments: JSON.stringify(input) });
  }
  return items;
}

/** OpenAI's Responses API, as far as Codex needs it. */
export async function responsesApi(scripts: Scripts, request: Request): Promise<Response> {
  if (new URL(request.url).pathname !== '/v1/responses') return new Response(null, { status: 404 });
  const text = await request.text();
  const body = JSON.parse(text);
  scripts.lastHeaders = request.headers;
  // A request with a format is for a title.
  const reply = body.text?.format ? LAST_MESSAGE : await scripts.next(messagesOf(body.input), text);
  if (typeof reply === 'number') {
    return Response.json({ error: { message: 'No such model' } }, { status: reply });
  }
  const response = { id: `resp_${randomUUID()}` };
  const usage = { input_tokens: 12, output_tokens: 3, total_tokens: 15 };
  return eventStream([
    { type: 'response.created', response },
    ...itemsOf(reply).map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { ...response, usage } },
  ]);
}
