import type { JSX } from 'preact';
import { VisibleText } from '../content/visible-text';

/** One line of a `dl.facts`, or nothing if there is no value. */
export function Fact({ label, value }: { label: string; value?: string }): JSX.Element | null {
  if (!value) return null;
  return (
    <div>
      <dt>
        <VisibleText text={label} />
      </dt>
      <dd>
        <VisibleText text={value} />
      </dd>
    </div>
  );
}
