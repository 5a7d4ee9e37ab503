import type { Signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

interface Props {
  label: string;
  placeholder: string;
  text: Signal<string>;
  isInvalid?: boolean;
  onKeyDown?(event: KeyboardEvent): void;
}

/** The view's search box, which `/` leads to. */
export function SearchBox({ label, placeholder, text, isInvalid, onKeyDown }: Props): JSX.Element {
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onSlash = (event: KeyboardEvent): void => {
      if (event.key !== '/' || (event.target as Element).closest('input, textarea, select')) return;
      event.preventDefault();
      box.current?.select();
    };
    addEventListener('keydown', onSlash);
    return () => removeEventListener('keydown', onSlash);
  }, []);
  return (
    <input
      ref={box}
      type="search"
      aria-label={label}
      aria-invalid={isInvalid}
      placeholder={placeholder}
      spellcheck={false}
      value={text.value}
      onKeyDown={onKeyDown}
      onInput={({ currentTarget }) => {
        text.value = currentTarget.value;
      }}
    />
  );
}
