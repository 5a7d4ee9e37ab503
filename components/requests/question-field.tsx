import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import type { Question, QuestionAnswer } from '@/lib/model/request';
import { VisibleText } from '../ui/visible-text';
import { type DraftProps, isEmpty, own, replyTo, tooLong } from './draft';
import { TextBox } from './text-box';

export function QuestionField(props: DraftProps & { question: Question }): JSX.Element {
  const { question, draft, edit, tried } = props;
  const { options, multiple } = question;
  const id = useId();
  const typed = own(draft.replies, question.id)?.ownWords ?? '';
  const reply = replyTo(question, draft);
  const { picked } = reply;

  function change(part: Partial<QuestionAnswer>): void {
    edit({ replies: { ...draft.replies, [question.id]: { picked, ownWords: typed, ...part } } });
  }

  function pick(label: string): void {
    if (!multiple) change({ picked: [label] });
    else if (picked.includes(label)) change({ picked: picked.filter((other) => other !== label) });
    else change({ picked: [...picked, label] });
  }

  return (
    <fieldset class="question stack tight" data-unanswered={isEmpty(reply) || undefined}>
      <legend dir="auto">
        {question.header && (
          <span class="tag">
            <VisibleText text={question.header} />
          </span>
        )}{' '}
        <VisibleText text={question.text} />
      </legend>
      {question.reason && (
        <p class="hint" dir="auto">
          <VisibleText text={question.reason} />
        </p>
      )}
      {options.map(({ label, description, recommended, preview }, index) => (
        <label key={index} class="option">
          <input
            type={multiple ? 'checkbox' : 'radio'}
            name={id}
            checked={picked.includes(label)}
            aria-label={label}
            aria-describedby={`${id}-${index}`}
            onChange={() => pick(label)}
          />
          <span class="option-label" dir="auto">
            <VisibleText text={label} />
          </span>
          {index < 9 && <kbd>{index + 1}</kbd>}
          <span id={`${id}-${index}`} class="option-notes hint" dir="auto">
            {recommended && <span class="tag good">Recommended</span>}{' '}
            <VisibleText text={description ?? ''} />
            {preview && (
              <code class="code">
                <VisibleText text={preview} />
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
          enterSends
          onInput={(ownWords) => change({ ownWords, picked: multiple ? picked : [] })}
        />
      )}
      {typed.trim() !== reply.ownWords && (
        <p class="hint">
          The picked option is sent, not these words. Edit them to send them instead.
        </p>
      )}
      {tried && isEmpty(reply) && <p class="fault">This needs an answer.</p>}
    </fieldset>
  );
}
