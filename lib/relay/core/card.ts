import type { CardContent } from '@/lib/cards/action';
import { DECLINE, REVISE, SEND } from '@/lib/cards/choices';
import { code } from '@/lib/cards/details';
import { formCard, questionCard } from '@/lib/cards/input-cards';
import { readMcpForm } from '@/lib/model/mcp-form';
import type { Answer, Choice, Detail, Question } from '@/lib/model/request';
import { MAX_TEXT_LENGTH } from '@/lib/protocol/relay';

/** A choice, and the reply that the agent gets for it. No client can supply one of its own. */
export type Option<Reply> = Choice & { reply(answer: Answer): Reply };

/** What an agent asks, before the relay has given it an id. */
export type Card<Reply> = CardContent & { options: Option<Reply>[] };

export const ANSWER_IN_TERMINAL = 'Answer this in the terminal.';
export const NOTE = { label: 'Note for the agent', required: false, maxLength: MAX_TEXT_LENGTH };

export const REQUEST_CHANGES: Choice = {
  ...REVISE,
  note: { ...NOTE, label: 'What should change', required: true },
};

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
  server: string,
  message: string,
  schema: unknown,
  wrap: (result: { action: 'accept' | 'decline'; content?: Answer['values'] }) => Reply,
): Card<Reply> {
  const options: Option<Reply>[] = [
    { ...SEND, reply: ({ values = {} }) => wrap({ action: 'accept', content: values }) },
    { ...DECLINE, reply: () => wrap({ action: 'decline' }) },
  ];
  return { ...formCard(server, { message, fields: readMcpForm(schema) }), options };
}

/** `send` gets each question with its ticked labels, and then the person's own words. */
export function questionsCard<Reply>(
  asked: unknown,
  details: Detail[],
  { send, skip }: { send(answers: (Question & { words: string[] })[]): Reply; skip: Option<Reply> },
): Card<Reply> {
  const card = questionCard(asked, details, { maxLength: MAX_TEXT_LENGTH });
  function reply({ replies = [] }: Answer): Reply {
    const words = replies.map(({ picked, ownWords }) => [...picked, ownWords].filter(Boolean));
    return send(card.questions.map((one, index) => ({ ...one, words: words[index] ?? [] })));
  }
  return { ...card, options: [{ ...SEND, reply }, skip] };
}
