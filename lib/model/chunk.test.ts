import fc from 'fast-check';
import { expect, it } from 'vitest';
import { anyEvent } from '@/lib/inspector/testing/any-event';
import { concat, eventAt, lengthOf, orderAt, pack, sliceFrom } from './chunk';

const event = anyEvent(fc.string({ unit: 'binary' }));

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

it('joins and cuts chunks as if their events had been packed so', () => {
  const property = fc.property(fc.array(event), fc.array(event), (first, second) => {
    const joined = concat([pack(first, []), pack(second, [])]);
    expect(joined).toEqual(pack([...first, ...second], []));
    expect(sliceFrom(joined, first.length)).toEqual(pack(second, []));
  });
  fc.assert(property, { seed: 5, numRuns: 100 });
});
