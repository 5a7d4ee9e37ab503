import { useEffect, useMemo, useState } from 'preact/hooks';
import type { StyledRange } from '../ranges';
import { stoppableWorker } from '../stoppable-worker';
import type { ColourJob } from './colour';
import './syntax.css';

/** Past this length, an element for each token of a text or a line would stall the page. */
export const MAX_COLOURED = 20_000;

export const colourInWorker = stoppableWorker<ColourJob, StyledRange[][][]>('/syntax-worker.js');

/** The colours of a text. They come after its first paint, since the grammars load then. */
export function useColours(text: string, language: string | undefined): StyledRange[] {
  const [found, setFound] = useState<{ text: string; lines: StyledRange[][] }>();
  useEffect(() => {
    if (!language) return;
    return colourInWorker({
      input: { language, blocks: [text.slice(0, MAX_COLOURED).split('\n')] },
      size: text.length,
      onDone: ([lines = []]) => setFound({ text, lines }),
    });
  }, [text, language]);

  return useMemo(() => {
    let next = 0;
    return (found?.text === text ? found.lines : []).flatMap((ranges) => {
      const offset = next;
      next = text.indexOf('\n', offset) + 1;
      return ranges.map(({ start, end, style }) => ({
        start: start + offset,
        end: end + offset,
        style,
      }));
    });
  }, [found, text]);
}
