import { compareTexts, type Line } from '../../content/diff/lines';

/** A line number comes from the server, and each line before it takes memory. */
const MAX_LINES = 200_000;
/** Begins the stand-in for a line that no diff shows. */
const UNSEEN = '\0unseen ';

/** One line of the file, followed through the edits. Its text is known once a diff has shown it. */
interface Cell {
  text?: string;
}

/**
 * The cells after one more edit, or undefined if the edit does not fit them. The file's length is
 * unknown, so lines past the last known one are added to `original` as an edit reaches them.
 */
function applyEdit(cells: Cell[], edit: Line[], original: Cell[]): Cell[] | undefined {
  const result: Cell[] = [];
  let taken = 0;
  function take(): Cell {
    const known = cells[taken++];
    const cell = known ?? {};
    if (!known) original.push(cell);
    return cell;
  }

  for (const { kind, text: given, before, after } of edit) {
    if (kind === 'note' && /^(@@|\\ )/.test(given)) continue;
    const position = before ?? after;
    if (!position || position > MAX_LINES) return undefined;
    const text = given.endsWith('\n') ? given : `${given}\n`;
    while ((before ? taken : result.length) < position - 1) result.push(take());
    const cell = before ? take() : {};
    cell.text ??= text;
    if (kind !== 'removed') result.push(cell);
    const isInPlace = (before ?? taken) === taken && (after ?? result.length) === result.length;
    if (cell.text !== text || !isInPlace) return undefined;
  }
  return result.concat(cells.slice(taken));
}

/** Puts a note in place of each run of lines that no diff shows. */
function withoutUnseen(lines: Line[]): Line[] {
  const isUnseen = (line?: Line): boolean => line?.text.startsWith(UNSEEN) ?? false;
  return lines.flatMap((line, index): Line[] => {
    if (!isUnseen(line)) return [line];
    return index === 0 || isUnseen(lines[index - 1]) ? [] : [{ kind: 'note', text: '⋯' }];
  });
}

/**
 * One diff for several edits of a file, with the line numbers that the file has at the end.
 * Undefined if they do not follow from each other, as when a command changed the file in between.
 */
export function netDiff(edits: Line[][]): Line[] | undefined {
  const original: Cell[] = [];
  let cells: Cell[] | undefined = [];
  for (const edit of edits) cells &&= applyEdit(cells, edit, original);
  if (!cells) return undefined;
  for (const [index, cell] of original.entries()) cell.text ??= `${UNSEEN}${index}\n`;
  const textOf = (version: Cell[]): string => version.map(({ text }) => text).join('');
  const lines = compareTexts(textOf(original), textOf(cells));
  const movesUnseen = lines.some(({ kind, text }) => kind !== 'same' && text.startsWith(UNSEEN));
  return movesUnseen ? undefined : withoutUnseen(lines);
}
