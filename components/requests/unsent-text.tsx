import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { CopyButton } from '../ui/copy-button';

interface Unsent {
  session: string;
  text: string;
  /** Keys still on their way must land in a text box, where they answer nothing. */
  wasTyping?: boolean;
}

/** By request key, what the person has typed on a card and not sent. */
const unsent = signal<ReadonlyMap<string, Unsent>>(new Map());

export function keepUnsent(key: string, entry?: Unsent): void {
  const all = new Map(unsent.peek());
  if (entry?.text) all.set(key, entry);
  else if (!all.delete(key)) return;
  unsent.value = all;
}

/** Hands back the text of cards that have gone. */
export function UnsentText({ waiting }: { waiting: { key: string }[] }): JSX.Element {
  const left = [...unsent.value].filter(([key]) => !waiting.some((item) => item.key === key));
  return (
    <>
      {left.map(([key, entry]) => (
        <Note key={key} {...entry} onDismiss={() => keepUnsent(key)} />
      ))}
    </>
  );
}

function Note({
  session,
  text,
  wasTyping,
  onDismiss,
}: Unsent & { onDismiss(): void }): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (wasTyping && document.activeElement === document.body) box.current?.focus();
  }, []);
  return (
    <div class="box stack">
      <p role="alert">
        The request from <bdi>{session}</bdi> no longer waits, and this was not sent from here:
      </p>
      <textarea ref={box} readOnly aria-label="Unsent text" value={text} />
      <div class="row">
        <CopyButton text={text} label="Copy unsent text" />
        <button type="button" class="quiet small" onClick={onDismiss}>
          Dismiss
        </button>
      </div>
    </div>
  );
}
