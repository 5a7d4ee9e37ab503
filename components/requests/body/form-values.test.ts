import { expect, test } from 'vitest';
import type { FormField } from '@/lib/model/request';
import { readField, readForm } from './form-values';
import { loadPatternEngine } from './pattern';

const field = (spec: object) => ({ key: 'k', label: 'K', required: true, ...spec }) as FormField;
const WHOLE = { type: 'number', integer: true, minimum: 0, maximum: 10 };
const SOME = {
  type: 'some-of',
  options: ['a', 'b', 'c'].map((value) => ({ value, label: value })),
  minItems: 1,
  maxItems: 2,
};

test.each([
  [WHOLE, ' 0 ', 0],
  [{ type: 'number' }, '-1.5e2', -150],
  [{ type: 'boolean' }, undefined, false],
  [{ type: 'text' }, ' as typed ', ' as typed '],
  [{ type: 'text', format: 'email' }, 'a@example.com ', 'a@example.com'],
  [{ type: 'text', format: 'date-time' }, '2028-02-29T10:00:00+01:00', '2028-02-29T10:00:00+01:00'],
  [SOME, ['c', 'gone', 'a'], ['a', 'c']],
])('%j reads %j as %j', (spec, entry, value) => {
  expect(readField(field(spec), entry)).toEqual({ value });
});

test.each([
  [WHOLE, '', 'required'],
  [WHOLE, '1.5', 'whole'],
  [WHOLE, '11', '10 or less'],
  [WHOLE, '0x5', 'Enter a number'],
  [{ type: 'number' }, '1,5', 'Use a point'],
  [{ type: 'number', integer: true }, '9007199254740993', 'too large'],
  [{ type: 'text', maxLength: 2 }, 'abc', 'at most 2'],
  [{ type: 'text', format: 'date' }, '2026-02-30', 'a date'],
  [{ type: 'text', format: 'uri' }, 'example.com', 'full address'],
  [{ type: 'one-of', options: [{ value: 'a', label: 'A' }] }, 'b', 'required'],
  [SOME, [], 'at least 1'],
  [SOME, ['a', 'b', 'c'], 'at most 2'],
])('%j refuses %j: %s', (spec, entry, fault) => {
  expect(readField(field(spec), entry).fault).toContain(fault);
});

test('a form sends defaults, leaves out what is optional and empty, and waits for faults', () => {
  const fields = [
    field({ ...WHOLE, key: 'days', default: 3 }),
    field({ type: 'text', key: 'constructor', required: false }),
  ];
  expect(readForm(fields, {})).toEqual({ days: 3 });
  expect(readForm(fields, { days: '' })).toBeUndefined();
});

test('a field is sent only while its conditions hold, and a hidden field meets none', () => {
  const fields = [
    field({ key: 'ship', type: 'boolean' }),
    field({ key: 'by', type: 'text', when: [{ key: 'ship', is: true, value: true }] }),
    field({ key: 'flight', type: 'text', when: [{ key: 'by', is: true, value: 'air' }] }),
    field({ key: 'desk', type: 'text', when: [{ key: 'ship', is: false, value: true }] }),
  ];
  const entries = { by: 'air', flight: 'X1', desk: '4' };
  expect(readForm(fields, entries)).toEqual({ ship: false, desk: '4' });
  expect(readForm(fields, { ...entries, ship: true })).toEqual({
    ship: true,
    by: 'air',
    flight: 'X1',
  });
});

test('conditions that name one another come to an end', () => {
  const needs = (key: string) => ({ type: 'text', when: [{ key, is: true, value: 'x' }] });
  expect(
    readForm([field({ key: 'a', ...needs('b') }), field({ key: 'b', ...needs('a') })]),
  ).toEqual({});
});

test.each([
  ['^v\\d+$', 'v12', true],
  ['^v\\d+$', '12', false],
  ['^(a+)+$', `${'a'.repeat(200)}!`, false],
  ['^(?=.*\\d)', 'left to the server', true],
  ['(', 'left to the server', true],
])('the pattern %s is checked without hanging', async (pattern, text, fits) => {
  await loadPatternEngine();
  expect(readField(field({ type: 'text', pattern }), text).value).toBe(fits ? text : undefined);
});
