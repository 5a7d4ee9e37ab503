import * as v from 'valibot';
import { code, otherFields } from '@/lib/cards/details';
import { type Asked, formCard as formContent, questionCard } from '@/lib/cards/input-cards';
import { asString } from '@/lib/model/json';
import type { AgentRequest, FormField } from '@/lib/model/request';
import { fieldsOf, type SchemaOf } from '../../fields';
import type { FormFields, Sdk } from '../published';
import { ownerOf, sourceOf, type Wire } from '../wire';

const text = v.optional(v.string());
const bound = v.fallback(v.optional(v.number()), undefined);
const scalar = v.union([v.string(), v.number(), v.boolean()]);

const FieldSchema = v.object({
  key: v.string(),
  type: v.picklist(['string', 'number', 'integer', 'boolean', 'multiselect', 'external']),
  title: text,
  description: text,
  required: v.optional(v.boolean(), false),
  default: v.optional(v.union([scalar, v.array(v.string())])),
  when: v.optional(v.array(v.object({ key: v.string(), op: v.string(), value: scalar }))),
  options: v.optional(
    v.array(v.object({ value: v.string(), label: v.string(), description: text })),
    [],
  ),
  custom: v.optional(v.boolean(), false),
  url: text,
  format: text,
  pattern: text,
  minLength: bound,
  maxLength: bound,
  minimum: bound,
  maximum: bound,
  minItems: bound,
  maxItems: bound,
} satisfies SchemaOf<Sdk.FormField>);
const FormSchema = v.object({
  id: v.string(),
  sessionID: v.string(),
  title: v.string(),
  fields: v.array(FieldSchema),
} satisfies SchemaOf<Sdk.FormInfo>);
const KNOWN_FIELDS = [...Object.keys(FormSchema.entries), 'metadata'];
const KNOWN_METADATA = ['kind', 'tool', 'server', 'message', 'elicitationID'];

type Field = v.InferOutput<typeof FieldSchema>;

/** The question tool writes only these, so a pick's label is also its value. */
function isQuestion({ type, options, when }: Field): boolean {
  const isPlain = !when && options.every(({ label, value }) => label === value);
  return isPlain && (type === 'string' || type === 'multiselect');
}

function fieldOf(field: Field): FormField {
  const { key, type, title, description, required, custom } = field;
  const when = field.when?.map(({ key, op, value }) => ({ key, is: op === 'eq', value }));
  const common = { key, label: title || key, description, required, default: field.default, when };
  const options = field.options.map(({ value, label, description }) => ({
    value,
    label: description ? `${label}: ${description}` : label,
  }));
  if (type === 'boolean') return { ...common, type };
  if (type === 'multiselect') {
    const { minItems, maxItems } = field;
    return { ...common, type: 'some-of', options, minItems, maxItems };
  }
  if (type !== 'string') {
    const { minimum, maximum } = field;
    return { ...common, type: 'number', integer: type === 'integer', minimum, maximum };
  }
  if (options.length > 0 && !custom) return { ...common, type: 'one-of', options };
  const { format, pattern, minLength, maxLength } = field;
  const suggested = options.map(({ value, label }) => `${value} (${label})`).join(', ');
  const hint = suggested ? `${description ?? ''} Suggested: ${suggested}`.trim() : description;
  return { ...common, description: hint, type: 'text', format, pattern, minLength, maxLength };
}

/** The card for the agent's questions, or for any other form, without its choices. */
export function formCard(raw: FormFields, directory: string): AgentRequest {
  const { id, sessionID, title, fields } = v.parse(FormSchema, raw);
  const metadata = fieldsOf(raw.metadata);
  const pages = fields.filter(({ type }) => type === 'external');
  const visits = pages.map(({ key }) => key);
  const details = [
    ...pages.slice(1).flatMap(({ url }) => code('Also visit', url)),
    ...otherFields(metadata, KNOWN_METADATA),
    ...otherFields(raw, KNOWN_FIELDS),
  ];
  const wire = { version: 2, directory, source: sourceOf(raw), visits } satisfies Wire;
  const common = { id, sessionId: ownerOf(sessionID, directory), choices: [], wire };
  if (metadata.kind === 'question' && fields.every(isQuestion)) {
    const questions = fields.map(
      ({ key, type, title, description, options, custom }): Asked => ({
        ...{ id: key, question: description ?? title ?? key, header: title, options },
        ...{ multiSelect: type === 'multiselect', custom },
      }),
    );
    return { ...common, ...questionCard(questions, details, { ignored: ['value'] }) };
  }
  const message = asString(metadata.message) ?? pages[0]?.description ?? title;
  const typed = fields.filter(({ type }) => type !== 'external').map(fieldOf);
  const form = { message, fields: typed, url: pages[0]?.url };
  return { ...common, ...formContent(asString(metadata.server) ?? title, form, details) };
}
