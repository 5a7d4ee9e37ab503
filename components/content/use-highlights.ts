import { useEffect, useState } from 'preact/hooks';
import type { StyledRange } from './ranges';

/** A command's colours. They come after it is first painted, since the parser loads then. */
export function useHighlights(command: string | undefined): StyledRange[] {
  const [found, setFound] = useState<{ command: string; ranges: StyledRange[] }>();
  useEffect(() => {
    if (!command) return;
    void import('@/lib/cards/shell/highlight').then(({ highlight }) =>
      setFound({
        command,
        ranges: highlight(command).map((range) => ({ ...range, style: `syntax-${range.style}` })),
      }),
    );
  }, [command]);
  return found && found.command === command ? found.ranges : [];
}
