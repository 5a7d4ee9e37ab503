import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { AgentRequest, Choice } from '@/lib/model/request';
import { VisibleText } from '../ui/visible-text';
import { type DraftProps, own, tooLong } from './draft';
import { TextBox } from './text-box';

interface Props extends Omit<DraftProps, 'tried'> {
  request: AgentRequest;
  ignoring: boolean;
  onChoose(choice: Choice, event: MouseEvent): void;
}

/** The plain yes and no side by side; each other choice beside what it would do. */
export function Choices({ request, draft, edit, ignoring, onChoose }: Props): JSX.Element {
  const [opened, setOpened] = useState<string[]>([]);
  const plain = request.choices.filter(({ role }) => role !== 'other');
  const others = request.choices.filter(({ role }) => role === 'other');
  const isOpen = ({ id, note }: Choice): boolean =>
    !!note &&
    (request.kind === 'plan' || opened.includes(id) || own(draft.notes, id) !== undefined);

  function open({ id }: Choice, event: MouseEvent): void {
    const card = (event.currentTarget as HTMLElement).closest('article');
    setOpened([...opened, id]);
    requestAnimationFrame(() =>
      card?.querySelector<HTMLElement>(`[data-sends="${CSS.escape(id)}"]`)?.focus(),
    );
  }

  function button(choice: Choice): JSX.Element {
    const lacksNote = choice.note?.required && !own(draft.notes, choice.id)?.trim();
    return (
      <button
        key={choice.id}
        type="button"
        class={{ accept: 'primary', refuse: undefined, other: 'small' }[choice.role]}
        aria-disabled={ignoring}
        aria-description={choice.consequence}
        data-choice={choice.id}
        data-role={choice.role}
        onClick={(event) => (lacksNote ? open(choice, event) : onChoose(choice, event))}
      >
        {choice.label}
      </button>
    );
  }

  function noteBox({ id, label, note }: Choice): JSX.Element {
    const text = own(draft.notes, id) ?? '';
    return (
      <TextBox
        key={id}
        label={note?.label ?? ''}
        placeholder={`${note?.label}, sent with “${label}”`}
        rows={2}
        value={text}
        fault={tooLong(text, note?.maxLength)}
        sends={id}
        onInput={(typed) => edit({ notes: { ...draft.notes, [id]: typed } })}
      />
    );
  }

  return (
    <div class="choices stack">
      {plain.filter(isOpen).map(noteBox)}
      <div class="row">
        {plain.map(button)}
        {plain
          .filter((choice) => choice.note && !isOpen(choice))
          .map((choice) => (
            <button
              key={`note-${choice.id}`}
              type="button"
              class="quiet small"
              onClick={(event) => open(choice, event)}
            >
              Add a note
            </button>
          ))}
      </div>
      {plain
        .filter(({ consequence }) => consequence)
        .map(({ id, label, consequence = '' }) => (
          <p key={id} class="hint">
            <b>{label}:</b> <VisibleText text={consequence} />
          </p>
        ))}
      {others.map((choice) => (
        <div key={choice.id} class="stack tight">
          {isOpen(choice) && noteBox(choice)}
          <div class="other-choice">
            {button(choice)}
            <span class="hint">
              <VisibleText text={choice.consequence ?? ''} />
            </span>
          </div>
        </div>
      ))}
    </div>
  );
}
