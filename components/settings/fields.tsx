import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';

interface FieldProps<Value> {
  label: string;
  hint?: string;
  value: Value;
  onChange(value: Value): void;
}

function Field(props: {
  id: string;
  label: string;
  hint?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="field stack tight">
      <label for={props.id}>{props.label}</label>
      {props.children}
      {props.hint && (
        <p id={`${props.id}-hint`} class="hint">
          {props.hint}
        </p>
      )}
    </div>
  );
}

export function TextField(
  props: FieldProps<string> & { secret?: boolean; placeholder?: string },
): JSX.Element {
  const { label, hint, value, placeholder, onChange } = props;
  const id = useId();
  return (
    <Field id={id} label={label} hint={hint}>
      <input
        id={id}
        {...(props.secret ? { type: 'password' } : { type: 'text' })}
        autocomplete="off"
        spellcheck={false}
        value={value}
        placeholder={placeholder}
        aria-describedby={hint && `${id}-hint`}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </Field>
  );
}

export function CheckField({ label, hint, value, onChange }: FieldProps<boolean>): JSX.Element {
  const id = useId();
  return (
    <div class="check">
      <input
        id={id}
        type="checkbox"
        checked={value}
        aria-describedby={hint && `${id}-hint`}
        onChange={() => onChange(!value)}
      />
      <label for={id}>{label}</label>
      {hint && (
        <p id={`${id}-hint`} class="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

/** A value stored by a script or an import is offered too, so that it is shown and kept. */
export function AmountField(
  props: FieldProps<number> & { amounts: number[]; name(amount: number): string },
): JSX.Element {
  const { label, hint, value, onChange } = props;
  const id = useId();
  const amounts = [...new Set([...props.amounts, value])].sort((a, b) => a - b);
  return (
    <Field id={id} label={label} hint={hint}>
      <select
        id={id}
        value={value}
        aria-describedby={hint && `${id}-hint`}
        onChange={(event) => onChange(Number(event.currentTarget.value))}
      >
        {amounts.map((amount) => (
          <option key={amount} value={amount}>
            {props.name(amount)}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Section({
  title,
  children,
}: {
  title: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section class="section stack" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}
