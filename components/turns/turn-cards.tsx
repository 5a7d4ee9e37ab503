import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { EndedTurn } from '@/lib/model/inbox';
import { TurnCard, type TurnCardProps } from './turn-card';

/** Later cards stay empty until they are scrolled near, so that many turns open as fast as a few. */
const DRAWN_AT_ONCE = 12;
/** The cards that can share the view with a revealed one, and would move it if they were drawn later. */
const NEIGHBOURS = 4;

interface Props {
  turns: EndedTurn[];
  /** The key of a card that must be drawn, however far down it is. */
  reveal?: string;
}

/** The cards of the turns that wait. */
export function TurnCards({ turns, reveal }: Props): JSX.Element {
  const revealed = turns.findIndex(({ key }) => key === reveal);
  return (
    <>
      {turns.length > 0 && <h2 class="group-label">Your turn</h2>}
      {turns.map((turn, index) => (
        <Card
          key={turn.key}
          turn={turn}
          canWait={index >= DRAWN_AT_ONCE && Math.abs(index - revealed) > NEIGHBOURS}
        />
      ))}
    </>
  );
}

/** An unchanged turn keeps its element, so that an arrival redraws one card. */
function Card({ turn, canWait }: TurnCardProps): JSX.Element {
  return useMemo(() => <TurnCard turn={turn} canWait={canWait} />, [turn, canWait]);
}
