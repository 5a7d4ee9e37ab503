import type { Entries, Entry } from '@/lib/model/draft';
import type { FieldValue, FormField } from '@/lib/model/request';
import { count } from '@/lib/model/text';
import { breaksPattern } from './pattern';

/** Neither a value nor a fault means that an optional field was left empty. */
export interface Reading {
  value?: FieldValue;
  fault?: string;
}

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const isDate = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);

const FORMATS = new Map<string | undefined, [fits: (text: string) => boolean, wanted: string]>([
  ['email', [(text) => /^[^\s@]+@[^\s@]+$/.test(text), 'an email address']],
  ['uri', [(text) => URL.canParse(text), 'a full address, such as https://example.com']],
  ['date', [isDate, 'a date, such as 2026-03-31']],
  [
    'date-time',
    [
      (text) =>
        isDate(text.slice(0, 10)) && /^.{10}T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(text),
      'a date and time, such as 2026-03-31T14:00:00Z',
    ],
  ],
]);

export function entryOf(field: FormField, entries: Entries = {}): Entry | undefined {
  if (Object.hasOwn(entries, field.key)) return entries[field.key];
  return typeof field.default === 'number' ? String(field.default) : field.default;
}

export function readField(field: FormField, entry: Entry | undefined): Reading {
  const missing = field.required ? { fault: 'This is required.' } : {};
  const text = typeof entry === 'string' ? entry : '';
  switch (field.type) {
    case 'boolean':
      return entry === undefined && !field.required ? {} : { value: entry === true };
    case 'one-of': {
      const [picked] = [entry].flat();
      const option = field.options.find(({ value }) => value === picked);
      return option ? { value: option.value } : missing;
    }
    case 'some-of': {
      const value = field.options
        .map(({ value }) => value)
        .filter((option) => Array.isArray(entry) && entry.includes(option));
      const { minItems = 0, maxItems = Infinity } = field;
      if (value.length === 0 && !field.required) return {};
      if (value.length < minItems) return { fault: `Pick at least ${minItems}.` };
      return value.length > maxItems ? { fault: `Pick at most ${maxItems}.` } : { value };
    }
    case 'number':
      return text.trim() ? readNumber(field, text.trim()) : missing;
    case 'text':
      return text.trim() ? readText(field, text) : missing;
  }
}

function readNumber(field: FormField & { type: 'number' }, text: string): Reading {
  const { integer, minimum = -Infinity, maximum = Infinity } = field;
  const value = Number(text);
  // "1,500" is one and a half in some countries and fifteen hundred in others.
  if (text.includes(',')) return { fault: 'Use a point for decimals, and no thousands separator.' };
  if (!DECIMAL.test(text) || !Number.isFinite(value)) return { fault: 'Enter a number.' };
  if (integer && !Number.isInteger(value)) return { fault: 'Enter a whole number.' };
  if (integer && !Number.isSafeInteger(value))
    return { fault: 'This is too large to send exactly.' };
  if (value < minimum) return { fault: `Enter ${minimum} or more.` };
  return value > maximum ? { fault: `Enter ${maximum} or less.` } : { value };
}

function readText(field: FormField & { type: 'text' }, typed: string): Reading {
  const { minLength = 0, maxLength = Infinity } = field;
  const [fits, wanted] = FORMATS.get(field.format) ?? [];
  const value = fits ? typed.trim() : typed;
  if (fits && !fits(value)) return { fault: `Enter ${wanted}.` };
  if (value.length < minLength)
    return { fault: `Enter at least ${count(minLength, 'character')}.` };
  if (value.length > maxLength) return { fault: `Enter at most ${count(maxLength, 'character')}.` };
  if (field.pattern && breaksPattern(value, field.pattern))
    return { fault: `This must match the pattern ${field.pattern}` };
  return { value };
}

/** The fields whose conditions hold. A field that is not shown has no value for the others. */
export function shownFields(fields: FormField[], entries?: Entries): FormField[] {
  const byKey = new Map(fields.map((field) => [field.key, field]));
  const known = new Map<FormField, boolean>();

  function has(key: string, wanted: FieldValue): boolean {
    const field = byKey.get(key);
    if (!field || !isShown(field)) return false;
    const entry = entryOf(field, entries);
    const value = field.type === 'boolean' ? entry === true : readField(field, entry).value;
    const held: unknown[] = [value].flat();
    return [wanted].flat().every((one) => held.includes(one));
  }

  function isShown(field: FormField): boolean {
    if (!known.has(field)) {
      // Set first, so that conditions which name one another come to an end.
      known.set(field, true);
      known.set(field, field.when?.every(({ key, is, value }) => has(key, value) === is) ?? true);
    }
    return known.get(field) === true;
  }

  return fields.filter(isShown);
}

/** The filled-in fields with their real types, or nothing if any has a fault. */
export function readForm(
  fields: FormField[],
  entries?: Entries,
): Record<string, FieldValue> | undefined {
  const readings = shownFields(fields, entries).map((field) => ({
    key: field.key,
    ...readField(field, entryOf(field, entries)),
  }));
  if (readings.some(({ fault }) => fault)) return undefined;
  return Object.fromEntries(
    readings.flatMap(({ key, value }) => (value === undefined ? [] : [[key, value]])),
  );
}
