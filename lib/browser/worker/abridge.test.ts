import { expect, test } from 'vitest';
import type { WaitingRequest } from '@/lib/model/inbox';
import { listed, textLength } from './abridge';
import { split } from './differ';

function editOf(characters: number): WaitingRequest {
  const details = [{ type: 'change', path: 'a.txt', before: null, after: 'x'.repeat(characters) }];
  const choices = [{ role: 'accept' }, { role: 'refuse' }];
  return {
    key: 'k',
    request: { kind: 'approval', details, choices, wire: 'own' },
  } as WaitingRequest;
}

test('a large request keeps its path and its choices until it is wanted whole', () => {
  const edit = editOf(1_000_000);
  const abridged = listed(edit, false);
  expect(textLength(abridged)).toBeLessThan(100);
  expect(abridged).toMatchObject({
    abridged: true,
    request: { details: [{ path: 'a.txt' }], choices: edit.request.choices },
  });
  expect(listed(edit, true)).toEqual({ key: 'k', request: { ...edit.request, wire: undefined } });
});

test('a request that no message can hold says so, and can only be refused', () => {
  expect(listed(editOf(70_000_000), true).request).toMatchObject({
    choices: [{ role: 'refuse' }],
    details: [{ text: 'a.txt' }],
    unanswerable: expect.stringContaining('too large'),
  });
});

test('a patch is split by size, and only its first part resets and removes', () => {
  expect(split({ reset: true, put: [4, 5, 20, 1], remove: ['a'] }, (size) => size, 10)).toEqual([
    { reset: true, put: [4, 5], remove: ['a'] },
    { reset: false, put: [20], remove: [] },
    { reset: false, put: [1], remove: [] },
  ]);
});
