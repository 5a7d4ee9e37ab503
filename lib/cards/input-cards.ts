import type { Detail, FormField, Question } from '@/lib/model/request';
import { count } from '@/lib/model/text';
import type { CardContent } from './action';
import { code } from './details';

type Nullable<Fields> = {
  [Key in keyof Fields]: Fields[Key] | (undefined extends Fields[Key] ? null : never);
};
type Asked = Omit<Question, 'header' | 'options'> & {
  header?: string | null;
  options: Nullable<Question['options'][number]>[];
};

/** A question without options always takes the person's own words. */
export function questionCard(asked: Asked[], details: Detail[] = []): CardContent {
  const questions = asked.map((question) => ({
    ...question,
    header: question.header ?? undefined,
    allowsOwnWords: question.allowsOwnWords || question.options.length === 0,
    options: question.options.map(({ label, description, preview, recommended }) => ({
      label,
      description: description ?? undefined,
      preview: preview ?? undefined,
      recommended: recommended || /\(recommended\)$/i.test(label) || undefined,
    })),
  }));
  const title = `Answer ${asked.length === 1 ? 'a question' : count(asked.length, 'question')}`;
  return { kind: 'question', title, questions, details, warnings: [] };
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
