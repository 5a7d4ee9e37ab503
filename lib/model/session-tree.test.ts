import { expect, test } from 'vitest';
import { subtreeOf } from './session-tree';

const view = (connectionId, id, parentId?) => ({
  key: `${connectionId}/${id}`,
  connectionId,
  session: { id, parentId },
});

test('a family holds sub-agents at every depth, from its own server only', () => {
  const views = [
    view('a', 'grandchild', 'child'),
    view('a', 'child', 'root'),
    view('a', 'root'),
    view('a', 'neighbour'),
    view('b', 'stranger', 'root'),
  ];
  expect([...subtreeOf('a/root', views)]).toEqual(['a/root', 'a/child', 'a/grandchild']);
  expect([...subtreeOf('a/child', views)]).toEqual(['a/child', 'a/grandchild']);
});

test('sessions that claim each other as parent are listed once', () => {
  const views = [view('a', 'one', 'two'), view('a', 'two', 'one')];
  expect([...subtreeOf('a/one', views)]).toEqual(['a/one', 'a/two']);
});
