import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ConnectionView, SessionView } from '@/lib/model/inbox';
import { sessionMatcher, treeRows } from './session-tree';

const view = (id: string, more: object = {}) =>
  ({
    key: `c/${id}`,
    connectionId: 'c',
    unread: false,
    session: { id, title: id, state: 'finished', commands: [], ...more },
  }) as SessionView;
const SERVERS = [{ id: 'c', name: 'Équipe', status: { state: 'online' } }] as ConnectionView[];
const outline = (views: SessionView[], query = '', fixedOrder?: Map<string, number>) =>
  treeRows(views, { includes: sessionMatcher(query, SERVERS), fixedOrder }).map(
    ({ view, depth }) => '-'.repeat(depth) + view.session.id,
  );

const VIEWS = [
  view('old', { updatedAt: 1, state: 'failed', error: 'Quota exceeded', agent: 'Kilo' }),
  view('recent', { updatedAt: 2, project: 'Billing' }),
  view('busy', { state: 'running', activity: 'in shell: npm test' }),
  view('parent'),
  view('child', { parentId: 'parent', state: 'waiting', project: 'Billing' }),
];

test('a waiting sub-agent lifts its parent, then come running sessions, then the latest', () => {
  expect(outline(VIEWS)).toEqual(['parent', '-child', 'busy', 'recent', 'old']);
});

test('a search needs every word, and keeps a match’s ancestors', () => {
  expect(outline(VIEWS, ' billing  WAIT')).toEqual(['parent', '-child']);
});

test.each([
  ['parent', ['parent', '-child']],
  ['npm test', ['busy']],
  ['quota kilo', ['old']],
  ['equipe', outline(VIEWS)],
])('a search for “%s” reads all that a row shows, and keeps sub-agents', (query, found) => {
  expect(outline(VIEWS, query)).toEqual(found);
});

test('a fixed order outlasts changes of state, and new sessions go before it', () => {
  const order = new Map(['c/old', 'c/busy', 'c/parent', 'c/child'].map((key, at) => [key, at]));
  expect(outline(VIEWS, '', order)).toEqual(['recent', 'old', 'busy', 'parent', '-child']);
});

test('every session is listed once, whatever its parent is said to be', () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat(12).map(String), { nil: undefined })), (parents) => {
      const views = parents.map((parentId, index) => view(String(index), { parentId }));
      expect(
        treeRows(views, { includes: () => true })
          .map(({ view }) => view.key)
          .sort(),
      ).toEqual(views.map(({ key }) => key).sort());
    }),
    { seed: 1 },
  );
});
