import type { JSX } from 'preact';
import type { AnsweredQuestion, HistoryDetails } from '@/lib/storage/history-details';
import { Markdown } from '../content/markdown';
import { VisibleText } from '../content/visible-text';
import { DetailView } from '../requests/body/detail-view';

/** A settled request as its card showed it, without the controls. */
export function RequestRecord({ details }: { details: HistoryDetails }): JSX.Element {
  const { warnings, parts, plan, questions = [], shortened } = details;
  return (
    <>
      {warnings.map((warning) => (
        <p key={warning} class="notice caution">
          <VisibleText text={warning} />
        </p>
      ))}
      {parts.map((part, index) => (
        <DetailView key={index} detail={part} />
      ))}
      {plan && <Markdown source={plan} />}
      {questions.map((question, index) => (
        <QuestionRecord key={index} question={question} />
      ))}
      {shortened && <p class="hint">The request was long, so its texts are cut short here.</p>}
    </>
  );
}

function QuestionRecord({ question }: { question: AnsweredQuestion }): JSX.Element {
  return (
    <div class="answered-question stack tight">
      <p class="prose" dir="auto">
        <VisibleText text={question.text} />
      </p>
      {question.options.map(({ label, description, picked }, index) => (
        <p key={index} class={picked ? 'recorded-option picked' : 'recorded-option'}>
          {picked && <span class="visually-hidden">Chosen: </span>}
          <bdi>
            <VisibleText text={label} />
          </bdi>{' '}
          {description && (
            <bdi class="hint">
              <VisibleText text={description} />
            </bdi>
          )}
        </p>
      ))}
      {question.typed && <p class="recorded-option picked">Your own answer, which is not kept</p>}
    </div>
  );
}
