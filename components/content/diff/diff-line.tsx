import type { JSX } from 'preact';
import { PagedText } from '../paged-text';
import type { StyledRange } from '../visible-text';
import type { Line } from './lines';
import { textOf } from './words';

const FIRST_CHARACTERS = 500;
const SIGNS = { added: '+', removed: '−', same: '', note: '' };

/** Two lines can differ in nothing else. The usual ending needs no name. */
export function endingOf({ text }: Line): string {
  return text.endsWith('\r\n') ? 'CRLF' : text.endsWith('\n') ? '' : 'no line end';
}

interface Props {
  line: Line;
  words?: StyledRange[];
  showsEnding: boolean;
}

export function DiffLine({ line, words, showsEnding }: Props): JSX.Element {
  return (
    <div class={`diff-line ${line.kind}`}>
      <span class="number">{line.before}</span>
      <span class="number">{line.after}</span>
      <span class="sign">{SIGNS[line.kind]}</span>
      <span>
        <PagedText text={textOf(line)} first={FIRST_CHARACTERS} ranges={words} />
        {showsEnding && endingOf(line) && <span class="tag neutral">{endingOf(line)}</span>}
      </span>
    </div>
  );
}
