import { randomUUID } from 'node:crypto';
import { LAST_MESSAGE, type ModelMessage, type Scripts } from '../relay/script';

interface Message {
  role: string;
  content?: string | { text?: string }[] | null;
  tool_calls?: unknown[];
}

/** Copilot puts the time and its own notices around a prompt, each in a paragraph of its own. */
function textsOf({ role, content, tool_calls: calls }: Message): string[] | null {
  if (calls?.length) return null;
  if (role !== 'user' || !content) return [];
  const texts = typeof content === 'string' ? [content] : content.map(({ text = '' }) => text);
  return texts.flatMap((text) => text.replaceAll('[[PLAN]] ', '').split('\n\n'));
}

function messageOf({ thinking, text, calls }: ModelMessage): object {
  return {
    role: 'assistant',
    reasoning_content: thinking,
    content: text,
    tool_calls: calls?.map(({ name, input }, index) => ({
      index,
      id: `call_${randomUUID()}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    })),
  };
}

/** OpenAI's Chat Completions API, as far as Copilot needs it. */
export async function chatCompletions(scripts: Scripts, request: Request): Promise<Response> {
  if (new URL(request.url).pathname !== '/v1/chat/completions')
    return new Response(null, { status: 404 });
  const text = await request.text();
  const { model, messages, tools, stream } = JSON.parse(text);
  // A request without tools is for a title.
  const reply = tools?.length ? await scripts.next(messages.map(textsOf), text) : LAST_MESSAGE;
  if (typeof reply === 'number')
    return Response.json({ error: { message: 'No such model' } }, { status: reply });

  const choice = { index: 0, finish_reason: reply.calls ? 'tool_calls' : 'stop' };
  const usage = { prompt_tokens: 12, completion_tokens: 3, total_tokens: 15 };
  const completion = { id: `chatcmpl-${randomUUID()}`, created: 0, model, usage };
  const message = messageOf(reply);
  if (!stream)
    return Response.json({
      ...completion,
      object: 'chat.completion',
      choices: [{ ...choice, message }],
    });
  const chunk = {
    ...completion,
    object: 'chat.completion.chunk',
    choices: [{ ...choice, delta: message }],
  };
  return new Response(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`, {
    headers: { 'content-type': 'text/event-stream' },
  });
}
