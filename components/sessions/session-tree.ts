import type { SessionView } from '@/lib/model/inbox';
import { isActive } from '@/lib/model/session';
import { childrenByParent, parentKey } from '@/lib/model/session-tree';

export interface TreeRow {
  view: SessionView;
  depth: number;
}

interface Branch {
  view: SessionView;
  children: Branch[];
  /** The highest in the branch, so that a busy sub-agent lifts its ancestors. */
  urgency: number;
}

function urgencyOf({ session: { state } }: SessionView): number {
  return state === 'waiting' ? 2 : Number(isActive(state));
}

function matches({ session }: SessionView, words: string[]): boolean {
  const { title, project, branch, state, lastMessage, id } = session;
  const text = [title, project, branch, state, lastMessage, id].join(' ').toLowerCase();
  return words.every((word) => text.includes(word));
}

/** Active sessions first. A match keeps its ancestors, so that it is seen in its place. */
export function treeRows(views: SessionView[], query: string): TreeRow[] {
  const words = query.toLowerCase().split(/\s+/);
  const keys = new Set(views.map(({ key }) => key));
  const childrenOf = childrenByParent(views);

  const placed = new Set<string>();
  function grow(candidates: SessionView[]): Branch[] {
    const branches = candidates.flatMap((view): Branch[] => {
      if (placed.has(view.key)) return [];
      placed.add(view.key);
      const children = grow(childrenOf.get(view.key) ?? []);
      if (children.length === 0 && !matches(view, words)) return [];
      return [{ view, children, urgency: Math.max(urgencyOf(view), children[0]?.urgency ?? 0) }];
    });
    // Active ones stay in one order, or they would swap places with every word that they say.
    const recency = ({ view, urgency }: Branch): number =>
      urgency ? 0 : (view.session.updatedAt ?? 0);
    return branches.sort((a, b) => b.urgency - a.urgency || recency(b) - recency(a));
  }

  const flatten = (branches: Branch[], depth: number): TreeRow[] =>
    branches.flatMap(({ view, children }) => [{ view, depth }, ...flatten(children, depth + 1)]);
  const roots = views.filter((view) => !keys.has(parentKey(view) ?? ''));
  // After the roots, only sessions that claim to be their own ancestors are left to place.
  return flatten(grow([...roots, ...views]), 0);
}
