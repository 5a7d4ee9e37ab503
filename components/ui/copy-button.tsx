import type { JSX } from 'preact';
import { useState } from 'preact/hooks';

const CONFIRM_MS = 1_500;

/** `label` is the accessible name, such as "Copy command". */
export function CopyButton({ text, label }: { text: string; label: string }): JSX.Element {
  const [outcome, setOutcome] = useState<string>();

  async function copy(): Promise<void> {
    const written = navigator.clipboard.writeText(text);
    setOutcome(
      await written.then(
        () => 'Copied',
        () => 'Not copied',
      ),
    );
    setTimeout(() => setOutcome(undefined), CONFIRM_MS);
  }

  return (
    <button type="button" class="quiet small" aria-label={outcome ?? label} onClick={copy}>
      {outcome ?? 'Copy'}
    </button>
  );
}
