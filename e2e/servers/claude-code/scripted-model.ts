import { randomUUID } from 'node:crypto';
import { eventStream, LAST_MESSAGE, type ModelMessage, type Scripts } from '../relay/script';

interface Message {
  role: string;
  content: string | { type: string; text?: string }[];
}

function textsOf({ role, content }: Message): string[] | null {
  if (role === 'assistant') return null;
  return typeof content === 'string' ? [content] : content.map(({ text }) => text ?? '');
}

/** Each block as its start, followed by its deltas. */
function blocksOf({ thinking, text, calls = [] }: ModelMessage, callPrefix: string): object[][] {
  const blocks: object[][] = [];
  if (thinking) {
    blocks.push([
      { type: 'thinking', thinking: '', signature: '' },
      { type: 'thinking_delta', thinking },
      { type: 'signature_delta', signature: 'made-up' },
    ]);
  }
  if (text)
    blocks.push([
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ]);
  for (const [index, { name, input }] of calls.entries()) {
    blocks.push([
      { type: 'tool_use', id: `${callPrefix}${index}`, name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ]);
  }
  return blocks;
}

/** In auto mode the model's server judges each call. */
function verdictsOn({ calls = [] }: ModelMessage, callPrefix: string): object {
  const verdicts = calls.map(({ flagged: explanation }, index) => [
    `${callPrefix}${index}`,
    { type: 'evaluated', outcome: explanation ? 'flagged' : 'not_flagged', explanation },
  ]);
  const status = { type: 'available', tool_uses: Object.fromEntries(verdicts) };
  return { safeguard_results: [{ type: 'dangerous_tool_use', status }] };
}

/** Anthropic's Messages API, as far as Claude Code needs it. */
export async function messagesApi(scripts: Scripts, request: Request): Promise<Response> {
  if (new URL(request.url).pathname !== '/v1/messages') return new Response(null, { status: 404 });
  const text = await request.text();
  const { messages, tools, model, safeguards } = JSON.parse(text);
  // A request without tools is for a title or the like.
  const reply = tools?.length ? await scripts.next(messages.map(textsOf), text) : LAST_MESSAGE;
  if (typeof reply === 'number') {
    const error = { type: 'invalid_request_error', message: 'No such model' };
    return Response.json({ type: 'error', error }, { status: reply });
  }
  const callPrefix = `toolu_${randomUUID()}_`;
  const usage = { input_tokens: 12, output_tokens: 3 };
  const message = {
    id: `msg_${randomUUID()}`,
    type: 'message',
    role: 'assistant',
    content: [],
    model,
    usage,
  };
  return eventStream([
    { type: 'message_start', message },
    ...blocksOf(reply, callPrefix).flatMap(([content_block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: {
        stop_reason: reply.calls ? 'tool_use' : 'end_turn',
        ...(safeguards && scripts.judgesCalls && verdictsOn(reply, callPrefix)),
      },
      usage,
    },
    { type: 'message_stop' },
  ]);
}
