import type { CardContent } from '@/lib/cards/action';
import { DECLINE, SEND } from '@/lib/cards/choices';
import { code } from '@/lib/cards/details';
import { formCard } from '@/lib/cards/input-cards';
import { readMcpForm } from '@/lib/model/mcp-form';
import type { Answer, Choice, Detail } from '@/lib/model/request';
import { MAX_TEXT_LENGTH } from '@/lib/protocol/relay';

export { ALLOW, DENY } from '@/lib/cards/choices';
export { prose } from '@/lib/cards/details';

/** A choice, and the reply that the agent gets for it. No client can supply one of its own. */
export type Option<Reply> = Choice & { reply(answer: Answer): Reply };

/** What an agent asks, before the relay has given it an id. */
export type Card<Reply> = CardContent & { options: Option<Reply>[] };

export const ANSWER_IN_TERMINAL = 'Answer this in the terminal.';
export const NOTE = { label: 'Note for the agent', required: false, maxLength: MAX_TEXT_LENGTH };

/** For a request that is known to wait, and that only the terminal can answer. */
export function terminalCard(title: string, details: Detail[] = []): Card<never> {
  const unanswerable = ANSWER_IN_TERMINAL;
  return { kind: 'approval', title, details, warnings: [], options: [], unanswerable };
}

/** A request of a shape that we do not know still counts. */
export function readCard<Reply>(agent: string, raw: unknown, read: () => Card<Reply>): Card<Reply> {
  try {
    return read();
  } catch {
    return terminalCard(`${agent} asks something that the relay cannot read`, code('Request', raw));
  }
}

/** `wrap` puts MCP's own result into the agent's reply. */
export function mcpFormCard<Reply>(
  { server, message, schema }: { server: string; message: string; schema: unknown },
  wrap: (result: { action: 'accept' | 'decline'; content?: Answer['values'] }) => Reply,
): Card<Reply> {
  const options: Option<Reply>[] = [
    { ...SEND, reply: ({ values = {} }) => wrap({ action: 'accept', content: values }) },
    { ...DECLINE, reply: () => wrap({ action: 'decline' }) },
  ];
  return { ...formCard(server, { message, fields: readMcpForm(schema) }), options };
}

/** The ticked labels and the own words in the answer to one question. */
export function wordsOf({ replies = [] }: Answer, index: number): string[] {
  const { picked = [], ownWords = '' } = replies[index] ?? {};
  return [...picked, ownWords].filter(Boolean);
}
