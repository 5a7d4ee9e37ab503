import type { ComponentChildren, JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { AgentRequest, Answer, Choice } from '@/lib/model/request';
import { VisibleText } from '../content/visible-text';
import { Icon } from '../ui/icon';
import { type DraftProps, tooLong } from './body/answer';
import { own } from './body/replies';
import { TextBox } from './body/text-box';
import type { AnswerGuard } from './guard/use-answer-guard';
import { actionOf } from './keys/request-actions';

interface Props extends Omit<DraftProps, 'tried'> {
  request: AgentRequest;
  sending: boolean;
  guard: AnswerGuard;
  onSend(choice: Choice, answer: Answer): void;
  /** A choice was pressed while a field is missing or wrong. */
  onFault(): void;
  /** Stands in the row of buttons, after the everyday choices. */
  children?: ComponentChildren;
}

function isMain({ role, resolution }: Choice): boolean {
  return role !== 'other' || resolution === 'changes-requested';
}

/** The everyday choices in a row. The rare ones are behind one disclosure, each beside what it does. */
export function Choices(props: Props): JSX.Element {
  const { request, draft, edit, sending, guard } = props;
  const row = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<string[]>([]);
  const [expanded, setExpanded] = useState<boolean>();
  const main = request.choices.filter(isMain);
  const rare = request.choices.filter((choice) => !isMain(choice));
  const hasNote = ({ id }: Choice): boolean =>
    opened.includes(id) || own(draft.notes, id) !== undefined;
  const showsNote = (choice: Choice): boolean =>
    !!choice.note && (request.kind === 'plan' || hasNote(choice));
  // What a no does to an approval can wait for the disclosure, or for its note.
  const isMinor = (choice: Choice): boolean => request.kind === 'approval' && !showsNote(choice);
  const explained = main.filter(({ role, consequence }) => role !== 'accept' && consequence);
  const hasMore = rare.length > 0 || explained.some(isMinor);
  const isExpanded = expanded ?? (main.length === 0 || rare.some(hasNote));

  function openNote({ id }: Choice): void {
    setOpened([...opened, id]);
    queueMicrotask(() =>
      row.current?.parentElement
        ?.querySelector<HTMLElement>(`[data-sends="${CSS.escape(id)}"]`)
        ?.focus(),
    );
  }

  function button(choice: Choice): JSX.Element {
    const { answer, ...action } = actionOf(request, choice, draft);
    function prepare(): void {
      if (!isMain(choice)) setExpanded(true);
      if (choice.note?.required && !action.hasNote) openNote(choice);
      else if (!answer) props.onFault();
    }
    const send = (): void => answer && props.onSend(choice, answer);
    return (
      <button
        key={choice.id}
        type="button"
        class={choice.role === 'accept' ? 'primary' : isMain(choice) ? undefined : 'small'}
        aria-description={choice.consequence}
        title={choice.consequence}
        {...guard.button({ ...action, isSending: sending }, send, prepare)}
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
        value={text}
        fault={tooLong(text, note?.maxLength)}
        sends={id}
        onInput={(typed) => edit({ notes: { ...draft.notes, [id]: typed } })}
      />
    );
  }

  return (
    <>
      {main.filter(showsNote).map(noteBox)}
      <div ref={row} class="row">
        {main.map(button)}
        {main
          .filter((choice) => choice.note && !choice.note.required && !showsNote(choice))
          .map((choice) => (
            <button
              key={`note-${choice.id}`}
              type="button"
              class="quiet small"
              hidden={main.length > 2 && hasMore && !isExpanded}
              onClick={() => openNote(choice)}
            >
              Add a note
            </button>
          ))}
        {props.children}
        {sending && <span class="sending hint">Sending…</span>}
        {hasMore && (
          <button
            type="button"
            class="more quiet small"
            aria-expanded={isExpanded}
            onClick={() => setExpanded(!isExpanded)}
          >
            {rare.length > 0 ? 'More choices' : 'Details'}
            <Icon name="chevron" />
          </button>
        )}
      </div>
      {explained.map((choice) => (
        <Consequence key={choice.id} choice={choice} folded={isMinor(choice) && !isExpanded} />
      ))}
      {rare.map((choice) => (
        <div key={choice.id} class="rare-choice" hidden={!isExpanded}>
          {showsNote(choice) && noteBox(choice)}
          {button(choice)}
          <span class="hint">
            <VisibleText text={choice.consequence ?? ''} />
          </span>
        </div>
      ))}
    </>
  );
}

/** Folded, it keeps its first line if one click on its choice would settle other requests too. */
export function Consequence({ choice, folded }: { choice: Choice; folded?: boolean }): JSX.Element {
  const reachesOthers = !!choice.alsoSettles?.length && !choice.note?.required;
  return (
    <p class={folded ? 'hint one-line' : 'hint'} hidden={folded && !reachesOthers}>
      <b>{choice.label}:</b> <VisibleText text={choice.consequence ?? ''} />
    </p>
  );
}
