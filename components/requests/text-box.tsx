import type { JSX } from 'preact';
import { useId } from 'preact/hooks';

interface Props {
  label: string;
  placeholder?: string;
  value: string;
  fault?: string;
  rows?: number;
  /** The control that Enter presses, by its `data-choice`. Ctrl+Enter does in any case. */
  sends?: string;
  enterSends?: boolean;
  onInput(text: string): void;
}

/** Never cuts what is typed: going past a limit shows a fault instead. */
export function TextBox(props: Props): JSX.Element {
  const { label, placeholder = label, value, fault, rows = 1 } = props;
  const faultId = useId();
  return (
    <div class="stack tight">
      <textarea
        dir="auto"
        rows={rows}
        value={value}
        placeholder={placeholder}
        aria-label={label}
        aria-invalid={Boolean(fault)}
        aria-describedby={fault && faultId}
        data-sends={props.sends}
        data-enter-sends={props.enterSends}
        onInput={(event) => props.onInput(event.currentTarget.value)}
      />
      {fault && (
        <p id={faultId} class="fault">
          {fault}
        </p>
      )}
    </div>
  );
}
