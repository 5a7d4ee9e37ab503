import type { DecodedEvent, Step } from '@/lib/model/decoder';
import type { LoggedEvent } from '@/lib/model/logged-event';
import type { Dialect, InspectedSession } from '../events/session';
import { inspect, partOf, sessionOf } from './samples';

/** A dialect whose frames are their own meaning, so that a test depends on no server's wire. */
const decoder: Dialect = {
  decode: ({ data }) => ({ type: 'Step', family: 'run', summary: '', ...JSON.parse(data) }),
  needStart: [],
  turnEndClosesRequests: false,
};

export const GAP: LoggedEvent = { origin: 'reconnect', name: 'gap', data: '' };

/** An event at a second, or without a time. */
export function event(second: number | undefined, meaning: Partial<DecodedEvent>): LoggedEvent {
  const at = second === undefined ? undefined : second * 1000;
  return { origin: 'live', at, data: JSON.stringify(meaning) };
}

const stepper =
  (action: Step['action']) =>
  (second: number | undefined, kind: Step['kind'], id?: string, more?: Partial<Step>) =>
    event(second, { steps: [{ kind, id, action, ...more }] });

export const [start, end, whole] = [stepper('start'), stepper('end'), stepper('whole')];

export async function play(...sessions: [LoggedEvent[], Partial<InspectedSession>?][]) {
  const parts = sessions.map(([events, more], position) =>
    partOf(
      sessionOf('scripted', { decoder, ...more }),
      events,
      events.map((_, index) => position * 1e6 + index),
    ),
  );
  return inspect(parts);
}
