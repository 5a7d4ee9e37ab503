import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  type Attempt,
  closedAt,
  needsExplaining,
  nextRequestState,
  type RequestEvent,
  type RequestState,
} from './request-state';

const attempt: Attempt = { answer: { choiceId: 'yes' }, resolution: 'allowed' };
const DOUBT: RequestEvent = { type: 'doubt', attempt };
const close = (more = {}): RequestEvent => ({ type: 'close', at: 1, ...more });
const after = (...events: RequestEvent[]) =>
  events.reduce<RequestState>((state, event) => nextRequestState(Object.freeze(state), event), {
    phase: 'waiting',
  });

it.each([
  [['denied', 'allowed'], 'denied'],
  [['withdrawn', 'allowed'], 'allowed'],
  [['withdrawn', undefined], 'withdrawn'],
  [[undefined, 'denied'], 'denied'],
])('of the accounts %j, keeps “%s”', (accounts, resolution) => {
  expect(after(...accounts.map((each) => close({ resolution: each })))).toMatchObject({
    resolution,
  });
});

it('has the server asked about an answer in doubt once the request has closed, and once only', () => {
  const histories = [
    [close()],
    [DOUBT],
    [DOUBT, { type: 'explain' }, close()],
    [DOUBT, close(), { type: 'explain' }],
  ];
  expect(histories.map((events) => needsExplaining(after(...(events as RequestEvent[]))))).toEqual([
    false,
    false,
    true,
    false,
  ]);
});

it('reopens with the answer in doubt, and without the account of its end', () => {
  const state = after(DOUBT, close({ resolution: 'denied', ours: false }), { type: 'reopen' });
  expect(state).toEqual({ phase: 'waiting', unconfirmed: attempt });
});

it('never takes back an accepted answer, nor moves the time of a closing', () => {
  const event = fc.oneof(
    fc.constantFrom<RequestEvent>(DOUBT, { type: 'explain' }, { type: 'fail', failure: 'No.' }),
    fc.nat().map((at) => close({ at })),
    fc.nat().map((at): RequestEvent => ({ type: 'accept', attempt, at })),
  );
  const property = fc.property(fc.array(event), (events) => {
    const state = after(...events);
    expect(closedAt(state)).toBe(events.flatMap((each) => ('at' in each ? each.at : []))[0]);
    const isAccepted = events.some(({ type }) => type === 'accept');
    expect(nextRequestState(state, { type: 'reopen' }).phase).toBe(
      isAccepted ? 'accepted' : 'waiting',
    );
  });
  fc.assert(property, { seed: 1 });
});
