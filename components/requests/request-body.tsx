import type { JSX } from 'preact';
import type { AgentRequest, Detail } from '@/lib/model/request';
import { lazy } from '../ui/lazy';
import { VisibleText } from '../ui/visible-text';
import { CodeBlock } from './code-block';
import type { DraftProps } from './draft';
import { FileDiff } from './file-diff';
import { FormEntry, PageToVisit } from './form';
import { QuestionField } from './question-field';
import { TextBox } from './text-box';

const Markdown = lazy(async () => (await import('./markdown')).Markdown);

export function DetailView({ detail }: { detail: Detail }): JSX.Element {
  if ('path' in detail) return <FileDiff change={detail} />;
  if (detail.type === 'code') return <CodeBlock label={detail.label} text={detail.text} />;
  return (
    <div>
      <p class="hint">
        <VisibleText text={detail.label} />
      </p>
      <p class="prose" dir="auto">
        <VisibleText text={detail.text} />
      </p>
    </div>
  );
}

/** The part of a card that differs with the kind of request. */
export function RequestBody({
  request,
  ...form
}: DraftProps & { request: AgentRequest }): JSX.Element | null {
  const { draft, edit, tried } = form;
  switch (request.kind) {
    case 'approval':
      return null;
    case 'question':
      return (
        <>
          {request.questions.map((question) => (
            <QuestionField key={question.id} question={question} {...form} />
          ))}
        </>
      );
    case 'form':
      return (
        <>
          <p class="prose" dir="auto">
            <VisibleText text={request.message} />
          </p>
          {request.url !== undefined && <PageToVisit address={request.url} />}
          {request.fields.map((field) => (
            <FormEntry key={field.key} field={field} {...form} />
          ))}
        </>
      );
    case 'plan':
      return <Markdown source={request.markdown} />;
    case 'tool-result':
      return (
        <>
          <TextBox
            label="Result"
            rows={3}
            value={draft.result ?? ''}
            fault={tried && !draft.result?.trim() ? 'Enter the result.' : undefined}
            onInput={(result) => edit({ result })}
          />
          <label class="option">
            <input
              type="checkbox"
              checked={draft.isError ?? false}
              onChange={() => edit({ isError: !draft.isError })}
            />
            <span class="option-label">The tool failed: send this as an error</span>
          </label>
        </>
      );
  }
}
