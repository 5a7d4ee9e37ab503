import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { stageStarts } from '@/lib/cards/shell/stages';
import { count } from '@/lib/model/text';
import { Gap } from '../requests/gap';
import { CopyButton } from '../ui/copy-button';
import { PAGE_CHARACTERS } from './paged-text';
import { clip } from './ranges';
import { LEAST_ROOM, room } from './room';
import { useColours } from './syntax/use-colours';
import { endsOf } from './text-ends';
import { useHighlights } from './use-highlights';
import { VisibleText } from './visible-text';
import './code.css';

const MAX_INLINE_LABEL = 20;

interface Props {
  label: string;
  text: string;
  /** Highlights it as a command line. */
  isCommand?: boolean;
  /** A language's name, or a file's extension. */
  language?: string;
}

/** Shows a text exactly. Of a long one it shows the start and the end, and says what lies between. */
export function CodeBlock({ label, text, isCommand, language }: Props): JSX.Element {
  const [more, setMore] = useState(0);
  const ends = useMemo(() => endsOf(text, more, room.value), [text, more, room.value]);
  const highlights = useHighlights(isCommand ? text : undefined);
  const colours = useColours(text, language);
  const stages = isCommand && !ends && more === 0 ? stageStarts(text) : [0];
  const fitsOneRow =
    label.length <= MAX_INLINE_LABEL &&
    label.length + text.length <= LEAST_ROOM.columns &&
    !text.includes('\n');

  function slice(from: number, to = text.length): JSX.Element {
    const ranges = clip(isCommand ? highlights : colours, from, to);
    return <VisibleText code text={text.slice(from, to)} ranges={ranges} />;
  }

  function content(): JSX.Element | JSX.Element[] {
    if (text === '') return <i class="muted">Empty</i>;
    if (stages.length > 1) {
      return stages.map((start, index) => (
        <span key={start} class="stage">
          {slice(start, stages[index + 1])}
        </span>
      ));
    }
    if (!ends) return slice(0);
    return (
      <>
        {slice(0, ends.head.length)}
        <Gap rows={ends.rows} onOpen={() => setMore(more + PAGE_CHARACTERS)}>
          {ends.lines > 0 && `${count(ends.lines, 'line')}, `}
          {count(ends.characters, 'character')} hidden here. Show{' '}
          {ends.characters > PAGE_CHARACTERS ? 'more' : 'all'}
        </Gap>
        {slice(ends.tailStart, ends.tailStart + ends.tail.length)}
      </>
    );
  }

  return (
    <div class={fitsOneRow ? 'code-block' : 'code-block label-above'}>
      {!(isCommand && label === 'Command') && (
        <span class="hint">
          <VisibleText text={label} />
        </span>
      )}
      <pre class="code">{content()}</pre>
      <CopyButton text={text} label={`Copy ${label.toLowerCase()}`} />
    </div>
  );
}
