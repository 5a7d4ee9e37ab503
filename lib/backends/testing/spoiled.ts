import fc from 'fast-check';

/** The last cannot be turned into a string: `String()` and templates throw on it. */
const JUNK = fc.constantFrom<unknown>(
  undefined,
  null,
  0,
  true,
  'two\nlines',
  [],
  {},
  { toString: 1 },
);

/** A sample event's fields, with some of them, at any depth, missing or of the wrong type. */
export function spoiled(sample: object): fc.Arbitrary<object> {
  const parts = Object.entries(sample).map(([key, part]) => {
    const kept = part && typeof part === 'object' ? spoiled(part) : fc.constant(part);
    return [key, fc.oneof(kept, JUNK)];
  });
  const fields = fc.record<Record<string, unknown>>(Object.fromEntries(parts));
  return Array.isArray(sample) ? fields.map(Object.values) : fields;
}
