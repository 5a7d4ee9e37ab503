import type { JSX } from 'preact';
import { useId } from 'preact/hooks';

interface Props {
  label: string;
  placeholder?: string;
  value: string;
  fault?: string;
  rows?: number;
  /** The button that Ctrl+Enter presses, by its `data-choice`. By default it is the plain yes. */
  sends?: string;
  enterSends?: boolean;
  /** Masks what is typed. */
  secret?: boolean;
  disabled?: boolean;
  onInput(text: string): void;
}

/** Never cuts what is typed: going past a limit shows a fault instead. */
export function TextBox(props: Props): JSX.Element {
  const { label, placeholder = label, value, fault, rows = 1 } = props;
  const faultId = useId();
  const shared = {
    value,
    placeholder,
    disabled: props.disabled,
    'aria-label': label,
    'aria-invalid': Boolean(fault),
    'aria-describedby': fault && faultId,
    'data-sends': props.sends,
    'data-enter-sends': props.enterSends,
    onInput: (event: { currentTarget: { value: string } }) =>
      props.onInput(event.currentTarget.value),
  };
  return (
    <div class="stack tight" data-optional>
      {props.secret ? (
        <input {...shared} type="password" autocomplete="off" />
      ) : (
        <textarea {...shared} dir="auto" rows={rows} />
      )}
      {fault && (
        <p id={faultId} class="fault">
          {fault}
        </p>
      )}
    </div>
  );
}
