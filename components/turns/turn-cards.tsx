import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { EndedTurn } from '@/lib/model/inbox';
import { wholeNumber } from '@/lib/model/text';
import { WhenVisible } from '../ui/when-visible';
import { TurnCard } from './turn-card';

const PAGE = 100;

interface Props {
  turns: EndedTurn[];
  /** The key of a card that must be drawn, however far down it is. */
  reveal?: string;
}

/** The cards of the turns that wait. More are drawn as their end comes into view. */
export function TurnCards({ turns, reveal }: Props): JSX.Element {
  const [paged, setPaged] = useState(PAGE);
  const limit = Math.max(paged, turns.findIndex(({ key }) => key === reveal) + 1);
  return (
    <>
      {turns.length > 0 && <h2 class="group-label">Your turn</h2>}
      {turns.slice(0, limit).map((turn) => (
        <Card key={turn.key} turn={turn} />
      ))}
      {turns.length > limit && (
        <WhenVisible key={limit} onVisible={() => setPaged(limit + PAGE)}>
          {wholeNumber(turns.length - limit)} more
        </WhenVisible>
      )}
    </>
  );
}

/** An unchanged turn keeps its element, so that an arrival redraws one card. */
function Card({ turn }: { turn: EndedTurn }): JSX.Element {
  return useMemo(() => <TurnCard turn={turn} />, [turn]);
}
