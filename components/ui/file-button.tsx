import type { JSX } from 'preact';

interface Props {
  label: string;
  quiet?: boolean;
  onFile(file: File): void;
}

export function FileButton({ label, quiet, onFile }: Props): JSX.Element {
  function take({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    const file = input.files?.[0];
    // Or choosing the same file again would be no change.
    input.value = '';
    if (file) onFile(file);
  }

  return (
    <label class={quiet ? 'file-button quiet' : 'file-button'}>
      {label}
      <input type="file" class="visually-hidden" onChange={take} />
    </label>
  );
}
