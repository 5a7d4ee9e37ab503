import type { JSX } from 'preact';
import './message-box.css';

interface Props {
  label: string;
  placeholder?: string;
  value: string;
  readOnly?: boolean;
  onInput(text: string): void;
  /** Absent on a card, whose own key handling presses its plain yes. */
  onSend?(): void;
}

/** A box for a message to an agent. Enter sends, and Shift+Enter starts a line. */
export function MessageBox(props: Props): JSX.Element {
  const { label, placeholder = label, value, readOnly } = props;

  function onKeyDown(event: KeyboardEvent): void {
    // 229 is all that marks the Enter which ends a conversion, in some input methods.
    const isComposing = event.isComposing || event.keyCode === 229;
    if (!props.onSend || event.key !== 'Enter' || event.shiftKey || isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat && !readOnly) props.onSend();
  }

  return (
    <textarea
      class="message-box"
      dir="auto"
      rows={1}
      aria-label={label}
      placeholder={placeholder}
      value={value}
      readOnly={readOnly}
      data-enter-sends
      onInput={(event) => props.onInput(event.currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}
