import { Fragment, type JSX } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '@/lib/model/text';
import { Gap } from '../../requests/gap';
import { PagedText } from '../paged-text';
import { clip, overlay, type StyledRange } from '../ranges';
import type { Line } from './lines';
import { piecesOf } from './long-line';
import { textOf } from './words';

const FIRST_CHARACTERS = 500;
const SIGNS = { added: '+', removed: '−', same: '', note: '' };

/** Two lines can differ in nothing else. The usual ending needs no name. */
export function endingOf({ text }: Line): string {
  return text.endsWith('\r\n') ? 'CRLF' : text.endsWith('\n') ? '' : 'no line end';
}

function nameOf({ kind, before, after }: Line): string {
  return `${kind === 'removed' ? 'old line' : 'line'} ${after ?? before ?? ''}`.trimEnd();
}

interface Props {
  line: Line;
  /** Where it differs from its counterpart, if it has one. */
  words?: StyledRange[];
  colours?: StyledRange[];
  showsEnding: boolean;
  onQuote?(): void;
}

export function DiffLine({ line, words, colours = [], showsEnding, onQuote }: Props): JSX.Element {
  const [opened, setOpened] = useState<number[]>([]);
  const text = textOf(line);
  const ranges = overlay(words ?? [], colours);
  const pieces = piecesOf(text, line.kind === 'same' ? [] : words);

  function onClick({ target }: MouseEvent): void {
    const button = (target as Element).closest('button');
    if (button ? button.matches('.quote') : getSelection()?.isCollapsed) onQuote?.();
  }

  return (
    // biome-ignore lint/a11y: The line's own button takes the keys, and its click arrives here.
    <div class={`diff-line ${line.kind}`} onClick={onQuote && onClick}>
      <span class="number">{line.before}</span>
      <span class="number">{line.after}</span>
      <span class="sign">{SIGNS[line.kind]}</span>
      <span>
        {pieces.map(({ from, to, folded }) => (
          <Fragment key={from}>
            {folded && !opened.includes(from) ? (
              <Gap harmless onOpen={() => setOpened([...opened, from])}>
                {count(to - from, 'unchanged character')}
              </Gap>
            ) : (
              <PagedText
                text={text.slice(from, to)}
                first={words || folded ? 10 * FIRST_CHARACTERS : FIRST_CHARACTERS}
                ranges={clip(ranges, from, to)}
              />
            )}
          </Fragment>
        ))}
        {showsEnding && endingOf(line) && <span class="tag neutral">{endingOf(line)}</span>}
      </span>
      {onQuote && (
        <button type="button" class="quote" tabIndex={-1} aria-label={`Quote ${nameOf(line)}`} />
      )}
    </div>
  );
}
