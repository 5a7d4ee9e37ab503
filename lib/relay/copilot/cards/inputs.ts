import * as v from 'valibot';
import { APPROVE, SEND, SKIP } from '@/lib/cards/choices';
import { prose } from '@/lib/cards/details';
import { type Asked, formCard, planCard, questionCard } from '@/lib/cards/input-cards';
import { asString, type JsonRecord } from '@/lib/model/json';
import { readMcpForm } from '@/lib/model/mcp-form';
import type { Answer, FieldValue, FormField } from '@/lib/model/request';
import { MAX_TEXT_LENGTH } from '@/lib/protocol/relay';
import { AGENT_NAME } from '@/lib/records/copilot/row';
import { type Card, mcpFormCard, type Option, REQUEST_CHANGES } from '../../core/card';
import type { Reply } from '../messages';

const FormSchema = v.object({ message: v.string(), requestedSchema: v.unknown() });

/** A field's values by their labels. Nothing if the person does not pick its value from a list. */
function choicesOf(field: FormField): Map<string, string | boolean> | undefined {
  if (field.type === 'boolean') return new Map(Object.entries({ Yes: true, No: false }));
  if (field.type !== 'one-of' && field.type !== 'some-of') return undefined;
  const choices = new Map(field.options.map(({ label, value }) => [label, value]));
  return choices.size === field.options.length ? choices : undefined;
}

function valuesOf(fields: FormField[], { replies = [] }: Answer): Record<string, FieldValue> {
  const entries = fields.map((field, index) => {
    const { picked = [], ownWords = '' } = replies[index] ?? {};
    const values = picked.map((label) => choicesOf(field)?.get(label));
    if (ownWords) values.push(ownWords);
    if (field.type === 'some-of') return [field.key, values];
    return [field.key, values.length > 1 ? values.join(', ') : values[0]];
  });
  return Object.fromEntries(entries);
}

/** Copilot's lists only suggest, so they become questions, which take the person's own words too. */
export function askCard(data: JsonRecord): Card<Reply<'form'>> {
  const { message, requestedSchema } = v.parse(FormSchema, data);
  const fields = readMcpForm(requestedSchema);
  const optionsWith = (content: (answer: Answer) => unknown): Option<Reply<'form'>>[] => [
    { ...SEND, reply: (answer) => ({ action: 'accept', content: content(answer) }) },
    // `decline` would tell the model that the person is away, and that it should decide alone.
    { ...SKIP, resolution: 'skipped', reply: () => ({ action: 'cancel' }) },
  ];
  if (fields.length === 0 || !fields.every(choicesOf)) {
    const options = optionsWith(({ values = {} }) => values);
    return { ...formCard(AGENT_NAME, { message, fields }), options };
  }
  const isAlone = fields.length === 1;
  const questions = fields.map(
    (field): Asked => ({
      id: field.key,
      question: isAlone ? message : field.label,
      header: isAlone ? field.label : undefined,
      why: field.description,
      options: [...(choicesOf(field) ?? [])].map(([label, value]) => ({
        label,
        recommended: [field.default].flat().includes(value),
      })),
      multiSelect: field.type === 'some-of',
    }),
  );
  const card = questionCard(questions, isAlone ? [] : prose('Copilot asks', message), {
    maxLength: MAX_TEXT_LENGTH,
  });
  return { ...card, options: optionsWith((answer) => valuesOf(fields, answer)) };
}

export function serverFormCard(data: JsonRecord): Card<Reply<'form'>> {
  const { message, requestedSchema: schema } = v.parse(FormSchema, data);
  const server = asString(data.elicitationSource) ?? AGENT_NAME;
  return mcpFormCard(server, message, schema, (result) => result);
}

/** `whole` is the text of the session's `plan.md`, which the model need not have written. */
export function exitPlanCard(data: JsonRecord, whole: string | undefined): Card<Reply<'plan'>> {
  const summary = v.parse(v.string(), data.summary);
  const options: Option<Reply<'plan'>>[] = [
    {
      ...APPROVE,
      consequence: 'Copilot starts in interactive mode, and not on autopilot.',
      reply: () => ({ approved: true, selectedAction: 'interactive' }),
    },
    { ...REQUEST_CHANGES, reply: ({ note }) => ({ approved: false, feedback: note }) },
  ];
  const card = whole?.trim() ? planCard(whole, prose('Summary', summary)) : planCard(summary, []);
  return { ...card, options };
}
