import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '@/lib/model/text';
import { Gap } from '../requests/gap';
import { CopyButton } from '../ui/copy-button';
import { endsOf } from './text-ends';
import { VisibleText } from './visible-text';
import './code.css';

interface Props {
  label: string;
  text: string;
  /** Highlights it as a command line. */
  isCommand?: boolean;
}

/** Shows the start and the end of a long text, and says plainly what lies between. */
export function CodeBlock({ label, text }: Props): JSX.Element {
  const [whole, setWhole] = useState(false);
  const ends = whole ? undefined : endsOf(text);
  return (
    <div>
      <div class="row spread">
        <span class="hint">
          <VisibleText text={label} />
        </span>
        <CopyButton text={text} label={`Copy ${label.toLowerCase()}`} />
      </div>
      <pre class="code">
        {text === '' && <i class="muted">Empty</i>}
        <VisibleText code text={ends?.head ?? text} />
        {ends && (
          <>
            <Gap onOpen={() => setWhole(true)}>
              {ends.lines > 0 && `${count(ends.lines, 'line')}, `}
              {count(ends.characters, 'character')} hidden here. Show all
            </Gap>
            <VisibleText code text={ends.tail} />
          </>
        )}
      </pre>
    </div>
  );
}
