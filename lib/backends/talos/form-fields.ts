import * as v from 'valibot';
import type { FormField } from '@/lib/model/request';

const MAX_TEXT_LENGTH = 4_000;

const bound = v.optional(v.number());
const texts = v.array(v.string());
const common = {
  title: v.optional(v.string()),
  description: v.optional(v.string()),
  default: v.fallback(v.optional(v.union([v.string(), v.number(), v.boolean(), texts])), undefined),
};

const property = v.variant('type', [
  v.object({
    ...common,
    type: v.literal('string'),
    enum: v.optional(texts),
    enumNames: v.optional(texts),
    format: v.optional(v.string()),
    minLength: bound,
    maxLength: bound,
  }),
  v.object({ ...common, type: v.picklist(['number', 'integer']), minimum: bound, maximum: bound }),
  v.object({ ...common, type: v.literal('boolean') }),
  v.object({
    ...common,
    type: v.literal('array'),
    items: v.object({ enum: texts }),
    minItems: bound,
    maxItems: bound,
  }),
]);

/** An elicitation's flat JSON schema, read as the fields of a form. */
export const formFields = v.pipe(
  v.object({
    properties: v.optional(v.record(v.string(), property), {}),
    required: v.optional(texts, []),
  }),
  v.transform(({ properties, required }) =>
    Object.entries(properties).map(([key, spec]) => fieldFor(key, spec, required.includes(key))),
  ),
);

function fieldFor(key: string, spec: v.InferOutput<typeof property>, required: boolean): FormField {
  const field = {
    key,
    label: spec.title || key,
    description: spec.description,
    required,
    default: spec.default,
  };
  switch (spec.type) {
    case 'boolean':
      return { ...field, type: 'boolean' };
    case 'array':
      return {
        ...field,
        type: 'some-of',
        options: spec.items.enum.map((value) => ({ value, label: value })),
        minItems: spec.minItems,
        maxItems: spec.maxItems,
      };
    case 'string': {
      const options = spec.enum?.map((value, index) => ({
        value,
        label: spec.enumNames?.[index] ?? value,
      }));
      if (options) return { ...field, type: 'one-of', options };
      const maxLength = Math.min(spec.maxLength ?? MAX_TEXT_LENGTH, MAX_TEXT_LENGTH);
      return { ...field, type: 'text', format: spec.format, minLength: spec.minLength, maxLength };
    }
    default:
      return {
        ...field,
        type: 'number',
        integer: spec.type === 'integer',
        minimum: spec.minimum,
        maximum: spec.maximum,
      };
  }
}
