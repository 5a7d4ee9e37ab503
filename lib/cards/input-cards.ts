import type { Detail, FormField, Question } from '@/lib/model/request';
import { count } from '@/lib/model/text';
import type { CardContent } from './action';

/** A question without options always takes the person's own words. */
export function questionCard(asked: Question[], details: Detail[] = []): CardContent {
  const questions = asked.map((question) => ({
    ...question,
    allowsOwnWords: question.allowsOwnWords || question.options.length === 0,
    options: question.options.map((option) => ({
      ...option,
      recommended: option.recommended || /\(recommended\)$/i.test(option.label) || undefined,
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

export function planCard(markdown: string, details: Detail[], revision = 1): CardContent {
  return { kind: 'plan', title: 'Review a plan', markdown, revision, details, warnings: [] };
}
