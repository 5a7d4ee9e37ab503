import * as v from 'valibot';
import { asRecord } from './json';
import type { FieldOption, FormField } from './request';

const bound = v.nullish(v.number());
const text = v.nullish(v.string());
const texts = v.array(v.string());
const titled = v.array(v.object({ const: v.string(), title: text }));
const options = {
  enum: v.nullish(texts),
  enumNames: v.nullish(texts),
  oneOf: v.nullish(titled),
  anyOf: v.nullish(titled),
};
const common = {
  title: text,
  description: text,
  default: v.fallback(v.optional(v.union([v.string(), v.number(), v.boolean(), texts])), undefined),
};

const OptionsSchema = v.object(options);
const PropertySchema = v.variant('type', [
  v.object({
    ...common,
    ...options,
    type: v.literal('string'),
    format: text,
    pattern: text,
    minLength: bound,
    maxLength: bound,
  }),
  v.object({ ...common, type: v.picklist(['number', 'integer']), minimum: bound, maximum: bound }),
  v.object({ ...common, type: v.literal('boolean') }),
  v.object({
    ...common,
    type: v.literal('array'),
    items: OptionsSchema,
    minItems: bound,
    maxItems: bound,
  }),
]);
// Not `v.record`, which drops keys such as `constructor`.
const FormSchema = v.object({ properties: v.nullish(v.unknown()), required: v.nullish(texts, []) });

/** Reads the `requestedSchema` of an MCP elicitation. Throws if a field is of no known type. */
export function readMcpForm(schema: unknown): FormField[] {
  const { properties, required } = v.parse(FormSchema, schema);
  return Object.entries(asRecord(properties)).map(([key, property]) =>
    readField(key, v.parse(PropertySchema, property), required.includes(key)),
  );
}

function readOptions(spec: v.InferOutput<typeof OptionsSchema>): FieldOption[] | undefined {
  return (
    (spec.oneOf ?? spec.anyOf)?.map((one) => ({
      value: one.const,
      label: one.title || one.const,
    })) ?? spec.enum?.map((value, index) => ({ value, label: spec.enumNames?.[index] || value }))
  );
}

function readField(
  key: string,
  spec: v.InferOutput<typeof PropertySchema>,
  required: boolean,
): FormField {
  const description = spec.description ?? undefined;
  const field = { key, label: spec.title || key, description, required, default: spec.default };
  switch (spec.type) {
    case 'boolean':
      return { ...field, type: 'boolean' };
    case 'array': {
      const options = readOptions(spec.items);
      if (!options) throw new Error(`The list “${key}” has no options.`);
      const [minItems, maxItems] = [spec.minItems ?? undefined, spec.maxItems ?? undefined];
      return { ...field, type: 'some-of', options, minItems, maxItems };
    }
    case 'string': {
      const options = readOptions(spec);
      if (options) return { ...field, type: 'one-of', options };
      return {
        ...field,
        type: 'text',
        format: spec.format ?? undefined,
        pattern: spec.pattern ?? undefined,
        minLength: spec.minLength ?? undefined,
        maxLength: spec.maxLength ?? undefined,
      };
    }
    default:
      return {
        ...field,
        type: 'number',
        integer: spec.type === 'integer',
        minimum: spec.minimum ?? undefined,
        maximum: spec.maximum ?? undefined,
      };
  }
}
