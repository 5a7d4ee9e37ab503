import { randomUUID } from 'node:crypto';
import { eventStream, LAST_WORDS, type Scripts } from '../relay/script';

interface Item {
  type?: string;
  role?: string;
  content?: { text?: string }[];
}

/** Calls that follow one another are one reply. */
function messagesOf(input: Item[]): (string[] | null)[] {
  return input.map(({ type, role, content = [] }, index) => {
    if (type === 'function_call' && input[index - 1]?.type !== type) return null;
    return role === 'user' ? content.map(({ text }) => text ?? '') : [];
  });
}

/** OpenAI's Responses API, as far as Codex needs it. */
export async function responsesApi(scripts: Scripts, request: Request): Promise<Response> {
  if (new URL(request.url).pathname !== '/v1/responses') return new Response(null, { status: 404 });
  const text = await request.text();
  const body = JSON.parse(text);
  // A request with a format is for a title.
  const reply = body.text?.format ? undefined : await scripts.next(messagesOf(body.input), text);
  if (typeof reply === 'number') {
    return Response.json({ error: { message: 'No such model' } }, { status: reply });
  }
  const content = [{ type: 'output_text', text: LAST_WORDS }];
  const items = reply?.map(({ name, namespace, input }) => ({
    ...{ type: 'function_call', call_id: `call_${randomUUID()}`, name, namespace },
    arguments: JSON.stringify(input),
  })) ?? [{ type: 'message', id: `msg_${randomUUID()}`, role: 'assistant', content }];
  const response = { id: `resp_${randomUUID()}` };
  const usage = { input_tokens: 12, output_tokens: 3, total_tokens: 15 };
  return eventStream([
    { type: 'response.created', response },
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { ...response, usage } },
  ]);
}
