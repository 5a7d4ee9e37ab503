import * as v from 'valibot';
import type { JsonRecord } from '@/lib/model/json';
import { readMcpForm } from '@/lib/model/mcp-form';
import type { AgentRequest, Choice, FormField } from '@/lib/model/request';
import { type Base, MAX_ANSWER_LENGTH, SEND } from './base';
import { unknownFields } from './unknown-fields';

export const DECLINE: Choice = { id: 'decline', label: 'Decline', role: 'refuse' };
const CANCEL: Choice = {
  id: 'cancel',
  label: 'Cancel',
  role: 'other',
  resolution: 'cancelled',
  consequence: 'Closes the request without a yes or a no.',
};

const common = { server: v.string(), message: v.string() };
const FormSchema = v.variant('mode', [
  v.object({ ...common, mode: v.literal('form'), requestedSchema: v.unknown() }),
  v.object({ ...common, mode: v.literal('url'), url: v.string() }),
]);
const BOOKKEEPING = [
  'type',
  'requestId',
  'elicitationId',
  'dominio',
  'at',
  'timestamp',
  '_sequenza',
];

function withLengthLimit(field: FormField): FormField {
  if (field.type !== 'text') return field;
  return { ...field, maxLength: Math.min(field.maxLength ?? Infinity, MAX_ANSWER_LENGTH) };
}

export function formCard(base: Base, body: JsonRecord): AgentRequest {
  const form = v.parse(FormSchema, body);
  const card = {
    ...base,
    kind: 'form' as const,
    message: form.message,
    details: unknownFields(body, [...Object.keys(form), ...BOOKKEEPING]),
    choices: [SEND, DECLINE, CANCEL],
  };
  if (form.mode === 'url')
    return { ...card, title: `Visit a page for “${form.server}”`, fields: [], url: form.url };
  const fields = readMcpForm(form.requestedSchema).map(withLengthLimit);
  return { ...card, title: `Fill in a form for “${form.server}”`, fields };
}
