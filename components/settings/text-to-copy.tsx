import type { JSX } from 'preact';
import { CopyButton } from '../ui/copy-button';

export function TextToCopy({ text, label }: { text: string; label: string }): JSX.Element {
  return (
    <div class="to-copy">
      <code>{text}</code>
      <CopyButton text={text} label={label} />
    </div>
  );
}
