import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import type { Question } from '@/lib/model/request';
import { CodeBlock } from '../../content/code-block';
import { VisibleText } from '../../content/visible-text';
import { type DraftProps, tooLong } from './answer';
import { draftReply, isEmpty, replyTo, withPick, withWords } from './replies';
import { TextBox } from './text-box';

export function QuestionField(props: DraftProps & { question: Question }): JSX.Element {
  const { question, draft, edit, tried, disabled } = props;
  const id = useId();
  const { positions, ownWords: typed } = draftReply(question, draft);
  const reply = replyTo(question, draft);

  return (
    <fieldset class="question stack tight" tabIndex={-1} data-parts>
      <legend class="prose" dir="auto">
        {question.header && (
          <span class="tag">
            <VisibleText text={question.header} />
          </span>
        )}
        <VisibleText text={question.text} />
      </legend>
      {question.reason && (
        <p class="hint prose" dir="auto">
          <VisibleText text={question.reason} />
        </p>
      )}
      {question.details && <CodeBlock {...question.details} />}
      {question.options.map(({ label, description, recommended, preview }, index) => (
        <label key={index} class="option">
          <input
            type={question.multiple ? 'checkbox' : 'radio'}
            name={id}
            disabled={disabled}
            checked={positions.includes(index)}
            aria-label={label.trim() || `Option ${index + 1}`}
            aria-describedby={`${id}-${index}`}
            onChange={() => edit({ replies: withPick(question, draft, index) })}
          />
          <span class="option-label prose" dir="auto">
            <VisibleText text={label} />
            {recommended && !/\(recommended\)/i.test(label) && (
              <span class="tag good">Recommended</span>
            )}
          </span>
          {index < 9 && !disabled && <kbd>{index + 1}</kbd>}
          <span id={`${id}-${index}`} class="option-notes hint prose" dir="auto">
            <VisibleText text={description ?? ''} />
            {preview && (
              <code class="code">
                <VisibleText code text={preview} />
              </code>
            )}
          </span>
        </label>
      ))}
      {question.allowsOwnWords && (
        <TextBox
          label="Your own answer"
          value={typed}
          fault={tooLong(reply.ownWords, question.maxLength)}
          secret={question.secret}
          disabled={disabled}
          enterSends
          onInput={(ownWords) => edit({ replies: withWords(question, draft, ownWords) })}
        />
      )}
      {typed.trim() !== reply.ownWords && (
        <p class="hint" data-optional>
          The picked option is sent, not these words. Edit them to send them instead.
        </p>
      )}
      {tried && isEmpty(reply) && (
        <p class="fault" data-optional>
          This needs an answer.
        </p>
      )}
    </fieldset>
  );
}
