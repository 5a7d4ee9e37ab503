import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { SessionView } from '@/lib/model/inbox';
import { treeRows } from './session-tree';

const view = (id: string, more: object = {}) =>
  ({
    key: `c/${id}`,
    connectionId: 'c',
    unread: false,
    session: { id, title: id, state: 'finished', commands: [], ...more },
  }) as SessionView;
const outline = (views: SessionView[], query = '') =>
  treeRows(views, query).map(({ view, depth }) => '-'.repeat(depth) + view.session.id);

const VIEWS = [
  view('old', { updatedAt: 1 }),
  view('recent', { updatedAt: 2, project: 'Billing' }),
  view('busy', { state: 'running' }),
  view('parent'),
  view('child', { parentId: 'parent', state: 'waiting', project: 'Billing' }),
];

test('a waiting sub-agent lifts its parent, then come running sessions, then the latest', () => {
  expect(outline(VIEWS)).toEqual(['parent', '-child', 'busy', 'recent', 'old']);
});

test('a search needs every word, and keeps a match’s ancestors', () => {
  expect(outline(VIEWS, ' billing  WAIT')).toEqual(['parent', '-child']);
});

test('every session is listed once, whatever its parent is said to be', () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat(12).map(String), { nil: undefined })), (parents) => {
      const views = parents.map((parentId, index) => view(String(index), { parentId }));
      expect(
        treeRows(views, '')
          .map(({ view }) => view.key)
          .sort(),
      ).toEqual(views.map(({ key }) => key).sort());
    }),
    { seed: 1 },
  );
});
