import { asRecord, stringify } from '@/lib/model/json';
import { readMcpForm } from '@/lib/model/mcp-form';
import type { AgentRequest, Answer, Choice, Detail } from '@/lib/model/request';
import { MAX_TEXT_LENGTH } from '@/lib/protocol/relay';

type WithoutIds<Each> = Each extends unknown ? Omit<Each, 'id' | 'sessionId' | 'choices'> : never;

/** A choice, and the reply that the agent gets for it. No client can supply one of its own. */
export type Option<Reply> = Choice & { reply(answer: Answer): Reply };

/** What an agent asks, before the relay has given it an id. */
export type Card<Reply> = WithoutIds<AgentRequest> & { options: Option<Reply>[] };

export const ANSWER_IN_TERMINAL = 'Answer this in the terminal.';

export const ALLOW: Choice = { id: 'allow', label: 'Allow once', role: 'accept' };
export const DENY: Choice = { id: 'deny', label: 'Deny', role: 'refuse' };
export const SEND: Choice = { id: 'answer', label: 'Send answer', role: 'accept' };
export const SKIP: Choice = { id: 'skip', label: 'Skip', role: 'refuse' };
export const NOTE = { label: 'Note for the agent', required: false, maxLength: MAX_TEXT_LENGTH };

export function code(label: string, text: string): Detail {
  return { type: 'code', label, text };
}

export function command(text: string): Detail {
  return { type: 'code', label: 'Command', text, isCommand: true };
}

/** Nothing for an empty text. */
export function prose(label: string, text: string | null | undefined): Detail[] {
  return text ? [{ type: 'prose', label, text }] : [];
}

/** Every field that the card does not show otherwise, so that a newer agent's are not dropped. */
export function otherFields(fields: unknown, shown: string[] = []): Detail[] {
  return Object.entries(asRecord(fields))
    .filter(([key, value]) => !shown.includes(key) && value !== null && value !== undefined)
    .map(([key, value]) => code(key, stringify(value)));
}

/** For a request that is known to wait, and that only the terminal can answer. */
export function terminalCard(title: string, details: Detail[] = []): Card<never> {
  return {
    kind: 'approval',
    title,
    details,
    warnings: [],
    options: [],
    unanswerable: ANSWER_IN_TERMINAL,
  };
}

/** A request of a shape that we do not know still counts. */
export function readCard<Reply>(agent: string, raw: unknown, read: () => Card<Reply>): Card<Reply> {
  try {
    return read();
  } catch {
    return terminalCard(`${agent} asks something that the relay cannot read`, [
      code('Request', stringify(raw)),
    ]);
  }
}

export interface FormReply {
  action: 'accept' | 'decline';
  content?: Answer['values'];
}

export function mcpFormCard(server: string, message: string, schema: unknown): Card<FormReply> {
  return {
    kind: 'form',
    title: `Fill in a form for ${server}`,
    message,
    fields: readMcpForm(schema),
    details: [],
    warnings: [],
    options: [
      { ...SEND, reply: ({ values = {} }) => ({ action: 'accept', content: values }) },
      { id: 'decline', label: 'Decline', role: 'refuse', reply: () => ({ action: 'decline' }) },
    ],
  };
}

export function mapReplies<From, To>(card: Card<From>, wrap: (reply: From) => To): Card<To> {
  const options = card.options.map((option) => ({
    ...option,
    reply: (answer: Answer) => wrap(option.reply(answer)),
  }));
  return { ...card, options };
}
