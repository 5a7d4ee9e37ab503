import fc from 'fast-check';
import { expect, it } from 'vitest';
import { eventAt, lengthOf, orderAt, pack } from './chunk';
import type { LoggedEvent } from './logged-event';

const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined });
const text = fc.string({ unit: 'binary' });
const event: fc.Arbitrary<LoggedEvent> = fc.record({
  origin: fc.constantFrom('live', 'replay', 'sent', 'reply', 'reconnect'),
  data: text,
  id: maybe(text),
  name: maybe(text),
  at: maybe(fc.maxSafeNat()),
  seq: maybe(fc.nat()),
  cutFrom: maybe(fc.nat()),
});

it('gives back each event as it was packed, telling an empty field from an absent one', () => {
  const property = fc.property(fc.array(event), (events) => {
    const orders = events.map((_, index) => 1.8e15 + index / 2);
    const chunk = structuredClone(pack(events, orders));
    expect(lengthOf(chunk)).toBe(events.length);
    expect(events.map((_, index) => eventAt(chunk, index))).toEqual(events);
    expect(events.map((_, index) => orderAt(chunk, index))).toEqual(orders);
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});
