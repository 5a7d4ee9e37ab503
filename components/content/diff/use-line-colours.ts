import { useEffect, useState } from 'preact/hooks';
import type { StyledRange } from '../ranges';
import { colourInWorker, MAX_COLOURED } from '../syntax/use-colours';
import { isChange, type Line, type Run } from './lines';
import { textOf } from './words';

/** Hidden lines that are read before the shown ones, which may begin within a comment or a string. */
const LEAD_IN = 200;

/** The old and the new side of each unbroken stretch of code. */
function blocksOf(lines: Line[], shown: Run[]): Line[][] {
  const stretches: Line[][] = [];
  let next = 0;
  for (const { from, to } of shown) {
    if (next === 0 || from - next > LEAD_IN) stretches.push([]);
    for (const line of lines.slice(Math.max(next, from - LEAD_IN), to)) {
      if (line.kind === 'note' || line.text.length > MAX_COLOURED) stretches.push([]);
      else stretches.at(-1)?.push(line);
    }
    next = to;
  }
  return stretches.flatMap((stretch) =>
    stretch.some(isChange)
      ? ['added', 'removed'].map((other) => stretch.filter(({ kind }) => kind !== other))
      : [stretch],
  );
}

/** The syntax colours of the lines in `shown`. Lines keep their colours while more are worked out. */
export function useLineColours(
  lines: Line[],
  shown: Run[],
  language: string,
): Map<Line, StyledRange[]> {
  const [colours, setColours] = useState(new Map<Line, StyledRange[]>());
  useEffect(() => {
    const blocks = blocksOf(lines, shown);
    return colourInWorker({
      input: { language, blocks: blocks.map((block) => block.map(textOf)) },
      size: blocks.flat().length,
      onDone(found) {
        const entries = blocks.flatMap((block, index) =>
          block.map((line, row) => [line, found[index]?.[row] ?? []] as const),
        );
        setColours(new Map(entries));
      },
    });
  }, [lines, shown, language]);
  return colours;
}
