import type { Detail, FormField, Question } from '@/lib/model/request';
import { count } from '@/lib/model/text';
import type { CardContent } from './action';
import { code } from './details';

type Text = string | null;

/** A question, under the names that most agents give its fields. */
export interface Asked {
  /** By default, its place among the questions. */
  id?: string;
  question: string;
  header?: Text;
  why?: Text;
  details?: Question['details'] | null;
  options: { label: string; description?: Text; preview?: Text; recommended?: boolean }[];
  multiSelect?: boolean;
  /** False if the answer must be among the options. A question without any takes own words anyway. */
  custom?: boolean;
  isSecret?: boolean;
}

/** `maxLength` limits the person's own words. */
export function questionCard(asked: Asked[], details: Detail[], maxLength?: number): CardContent {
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
    secret: one.isSecret,
    maxLength,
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
