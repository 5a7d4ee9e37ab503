import fc from 'fast-check';
import { type LoggedEvent, ORIGINS } from '@/lib/model/logged-event';

const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined });

export function anyEvent(text: fc.Arbitrary<string>): fc.Arbitrary<LoggedEvent> {
  return fc.record({
    origin: fc.constantFrom(...ORIGINS),
    data: text,
    id: maybe(text),
    name: maybe(text),
    at: maybe(fc.maxSafeNat()),
    seq: maybe(fc.nat()),
    cutFrom: maybe(fc.nat()),
  });
}
