import type { JSX } from 'preact';

export interface Result {
  tone?: 'good' | 'danger';
  text: string;
}

/** Says how an action ended. The live region is there before it has anything to announce. */
export function ResultNotice({ result }: { result?: Result }): JSX.Element {
  return (
    <div role="status">{result && <p class={`notice ${result.tone ?? ''}`}>{result.text}</p>}</div>
  );
}
