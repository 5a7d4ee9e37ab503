import * as v from 'valibot';
import type { Detail, FormField, Question } from '@/lib/model/request';
import { count } from '@/lib/model/text';
import type { CardContent } from './action';
import { code, otherFields } from './details';

const text = v.nullish(v.string());
const flag = v.nullish(v.boolean());
const OptionSchema = v.looseObject({
  label: v.string(),
  description: text,
  preview: text,
  recommended: flag,
});
const QuestionSchema = v.looseObject({
  /** By default, its place among the questions. */
  id: text,
  question: v.string(),
  header: text,
  why: text,
  details: v.nullish(v.object({ label: v.nullish(v.string(), 'Details'), text: v.string() })),
  options: v.nullish(v.array(OptionSchema), []),
  multiSelect: flag,
  /** False if the answer must be among the options. A question without any takes own words anyway. */
  custom: flag,
  isSecret: flag,
});

/** A question, under the names that most agents give its fields. */
export type Asked = v.InferInput<typeof QuestionSchema>;

interface QuestionRules {
  /** Of the person's own words. */
  maxLength?: number;
  /** Fields of a question or an option that say nothing to a person. Any other unknown one is shown. */
  ignored?: string[];
}

/**
 * Takes a list of `Asked` as it came, and throws if it is not one. No label is trimmed or merged,
 * since the model gets back the very labels that it wrote.
 */
export function questionCard(
  list: unknown,
  details: Detail[],
  { maxLength, ignored = [] }: QuestionRules = {},
): CardContent & { questions: Question[] } {
  const asked = v.parse(v.pipe(v.array(QuestionSchema), v.nonEmpty()), list);
  const questions = asked.map((one, index) => ({
    id: one.id ?? String(index),
    text: one.question,
    header: one.header ?? undefined,
    reason: one.why ?? undefined,
    details: one.details ?? undefined,
    options: one.options.map(({ label, description, preview, recommended }) => ({
      label,
      description: description ?? undefined,
      preview: preview ?? undefined,
      recommended: recommended || /\(recommended\)$/i.test(label) || undefined,
    })),
    multiple: one.multiSelect ?? false,
    allowsOwnWords: one.custom !== false || one.options.length === 0,
    secret: one.isSecret ?? undefined,
    maxLength,
  }));
  const unknown = (
    part: object,
    { entries }: { entries: object },
    name?: string | null,
  ): Detail[] => otherFields(part, [...Object.keys(entries), ...ignored], name ? `${name}: ` : '');
  const others = asked.flatMap((one) => [
    ...unknown(one, QuestionSchema, one.header ?? one.id),
    ...one.options.flatMap((option) => unknown(option, OptionSchema, option.label)),
  ]);
  const title = `Answer ${asked.length === 1 ? 'a question' : count(asked.length, 'question')}`;
  return { kind: 'question', title, questions, details: [...others, ...details], warnings: [] };
}

/** `asker` is whoever gets the answer, such as an MCP server. */
export function formCard(
  asker: string,
  form: { message: string; fields: FormField[]; url?: string },
  details: Detail[] = [],
): CardContent {
  const title = `${form.url ? 'Visit a page' : 'Fill in a form'} for “${asker}”`;
  return { kind: 'form', title, ...form, details, warnings: [] };
}

/** A call that the agent cannot run itself. */
export function resultCard(tool: string, input: unknown): CardContent {
  const details = input === undefined ? code('Tool', tool) : code('Input', input);
  return { kind: 'tool-result', title: `Give the result of ${tool}`, details, warnings: [] };
}

export function planCard(markdown: string, details: Detail[], revision = 1): CardContent {
  return { kind: 'plan', title: 'Review a plan', markdown, revision, details, warnings: [] };
}
