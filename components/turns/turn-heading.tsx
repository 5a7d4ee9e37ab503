import type { JSX } from 'preact';
import type { EndedTurn } from '@/lib/model/inbox';
import { roughDuration } from '@/lib/model/text';
import { CardHeading } from '../requests/card-heading';
import { Icon } from '../ui/icon';
import type { TurnSummary } from './outcome';

/** Whose turn it was, how it went and how long it took. */
export function TurnHeading(props: { turn: EndedTurn; summary: TurnSummary }): JSX.Element {
  const { source, endedAt, startedAt = endedAt } = props.turn;
  const { kind, icon } = props.summary;
  const tookMs = endedAt - startedAt;
  const title = (
    <>
      <span class="outcome" data-kind={icon}>
        <Icon name={icon} />
        {kind}
      </span>
      {tookMs >= 1_000 && ` after ${roughDuration(tookMs)}`}
    </>
  );
  return <CardHeading source={source} since={endedAt} title={title} />;
}
