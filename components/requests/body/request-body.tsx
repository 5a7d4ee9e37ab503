import type { JSX } from 'preact';
import type { AgentRequest } from '@/lib/model/request';
import { Markdown } from '../../content/markdown';
import { VisibleText } from '../../content/visible-text';
import { type DraftProps, takesInput } from './answer';
import { FormEntry, PageToVisit } from './form';
import { shownFields } from './form-values';
import { QuestionField } from './question-field';
import { TextBox } from './text-box';

/** The part of a card that differs with the kind of request. */
export function RequestBody({
  request,
  ...props
}: DraftProps & { request: AgentRequest }): JSX.Element | null {
  const form = { ...props, disabled: !takesInput(request) };
  const { draft, edit, tried, disabled } = form;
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
          {shownFields(request.fields, draft.entries).map((field) => (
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
            disabled={disabled}
            value={draft.result ?? ''}
            fault={tried && !draft.result?.trim() ? 'Enter the result.' : undefined}
            onInput={(result) => edit({ result })}
          />
          <label class="option" data-optional>
            <input
              type="checkbox"
              disabled={disabled}
              checked={draft.isError ?? false}
              onChange={() => edit({ isError: !draft.isError })}
            />
            <span class="option-label">The tool failed: send this as an error</span>
          </label>
        </>
      );
  }
}
