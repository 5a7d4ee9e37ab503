import { expect, it } from 'vitest';
import { approval } from '@/lib/inbox/testing/scripted-backend';
import type { Scope } from '../driver';
import { matcherOf } from './scope';

const REQUESTS = [
  approval('a', { wire: { folder: '/x', api: 1 } }),
  approval('b', { nonBlocking: true }),
  approval('c', { sessionId: 's2', partial: true, kind: 'tool-result' }),
];

it.each<[Scope[], string]>([
  [[], ''],
  [[{}], 'abc'],
  [[{ sessionId: 's1', nonBlocking: false }, { kind: 'tool-result' }], 'ac'],
  [[{ partial: false }], 'ab'],
  [[{ wire: { folder: '/x' } }], 'a'],
  [[{ wire: { folder: '/x', api: 2 } }], ''],
  [[{ except: [{ sessionId: 's1', except: [{ id: 'b' }] }] }], 'bc'],
])('%j covers “%s”', (scopes, ids) => {
  const covered = REQUESTS.filter(matcherOf(scopes));
  expect(covered.map(({ id }) => id).join('')).toBe(ids);
});
