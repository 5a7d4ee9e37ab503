import type { ComponentChildren, JSX } from 'preact';
import { type Mark, marksIn, RIGHT_TO_LEFT, spellOutHidden } from '@/lib/model/hidden-characters';
import type { StyledRange } from './ranges';

/** Past these, an element for each would stall a page that has many such texts. */
const MAX_MARKS = 100;
const MAX_RIGHT_TO_LEFT_WORDS = 2_000;

interface Props {
  text: string;
  /** Keeps right-to-left words in the order in which they are written. */
  code?: boolean;
  ranges?: StyledRange[];
}

/** A server's text, with the code point of each character that is hidden or not what it seems. */
export function VisibleText({ text, code, ranges = [] }: Props): JSX.Element {
  const marks = marksIn(text);
  const plain = (part: string): ComponentChildren => (code ? inLogicalOrder(part) : part);
  if (marks.length + ranges.length === 0) return <>{plain(text)}</>;
  if (marks.length > MAX_MARKS) return <>{plain(spellOutHidden(text))}</>;

  let position = 0;
  function readUpTo(end: number): ComponentChildren[] {
    const nodes: ComponentChildren[] = [];
    for (let mark = marks[0]; mark && mark.index < end; mark = marks[0]) {
      nodes.push(plain(text.slice(position, mark.index)), <CodePoint {...mark} />);
      position = mark.index + mark.character.length;
      marks.shift();
    }
    nodes.push(plain(text.slice(position, end)));
    position = Math.max(position, end);
    return nodes;
  }

  const styled = ranges.flatMap(({ start, end, style }) => [
    readUpTo(start),
    <span key={start} class={style}>
      {readUpTo(end)}
    </span>,
  ]);
  return (
    <>
      {styled}
      {readUpTo(text.length)}
    </>
  );
}

function CodePoint({ character, codePoint, isLookAlike }: Mark): JSX.Element {
  return <bdi class="code-point">{isLookAlike ? `${character} ${codePoint}` : codePoint}</bdi>;
}

/** Left to the browser, `mv A B` with Hebrew names would read as `mv B A`. */
function inLogicalOrder(text: string): ComponentChildren {
  const parts = text.split(RIGHT_TO_LEFT);
  if (parts.length === 1) return text;
  if (parts.length > 2 * MAX_RIGHT_TO_LEFT_WORDS) return <bdo dir="ltr">{text}</bdo>;
  return parts.map((part, index) => (index % 2 ? <bdi key={index}>{part}</bdi> : part));
}
