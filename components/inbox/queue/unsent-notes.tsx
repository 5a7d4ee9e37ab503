import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import {
  eraseUnsent,
  saveUnsent,
  type UnsentText,
  watchDrafts,
  watchUnsent,
} from '@/lib/storage/drafts';
import { saveOrRetry } from '@/lib/storage/save-failures';
import { VisibleText } from '../../content/visible-text';
import { answeredHere } from '../../requests/send-answer';
import { setTypedText, typedText } from '../../requests/typed-text';
import { CopyButton } from '../../ui/copy-button';
import '../../turns/message-box.css';

const stored = signal<UnsentText[]>([]);
watchUnsent((entries) => {
  stored.value = entries;
});

// The worker erases a draft once its request is settled, after storing what is owed back.
watchDrafts((key, draft) => {
  const typed = typedText.peek().get(key);
  if (draft || !typed) return;
  const isOwed = stored.peek().some((entry) => entry.key === key) && !answeredHere.has(key);
  // This page may have seen a keystroke more than the worker did.
  if (isOwed) void saveOrRetry('drafts', () => saveUnsent([typed]), `unsent:${key}`);
  else setTypedText(key, '', '');
});

interface Props {
  /** The cards that are still there. */
  cards: { key: string }[];
  /** The key of the one card that the page is about. */
  only?: string;
}

/** Hands back what was typed on cards that have gone, and messages that were lost from a queue. */
export function UnsentNotes({ cards, only }: Props): JSX.Element {
  const typed = [...typedText.value.values()].filter(({ key }) => !answeredHere.has(key));
  const latest = new Map([...stored.value, ...typed].map((entry) => [entry.key, entry]));
  return (
    <>
      {[...latest.values()]
        .filter(({ key }) => key === (only ?? key) && !cards.some((card) => card.key === key))
        .map((entry) => (
          <Note key={entry.key} entry={entry} />
        ))}
    </>
  );
}

/** The box stays editable, because the person may be in the middle of a word. */
function Note({ entry }: { entry: UnsentText }): JSX.Element {
  const { key, session, text } = entry;

  function edit(typed: string): void {
    answeredHere.delete(key);
    setTypedText(key, session, typed);
    const write = (): Promise<void> =>
      typed ? saveUnsent([{ ...entry, text: typed }]) : eraseUnsent(key);
    void saveOrRetry('drafts', write, `unsent:${key}`);
  }

  return (
    <div class="unsent box stack tight">
      <p role="alert">
        You typed this for{' '}
        <b>
          <VisibleText text={session} />
        </b>
        , and it is not known to have arrived:
      </p>
      <textarea
        class="message-box"
        dir="auto"
        aria-label="Unsent text"
        value={text}
        data-unsent={key}
        onInput={(event) => edit(event.currentTarget.value)}
      />
      <div class="row">
        <CopyButton text={text} label="Copy unsent text" />
        <button type="button" class="quiet small" onClick={() => edit('')}>
          Dismiss
        </button>
      </div>
    </div>
  );
}
