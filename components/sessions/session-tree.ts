import type { ConnectionView, SessionView } from '@/lib/model/inbox';
import { isActive } from '@/lib/model/session';
import { childrenByParent, parentKey } from '@/lib/model/session-tree';
import { matcher, searchable } from '../lists/search';
import { summarize } from './session-summary';

export interface TreeRow {
  view: SessionView;
  depth: number;
}

export interface TreeOptions {
  /** Picks the sessions to list. Each brings its ancestors and its sub-agents. */
  includes(view: SessionView): boolean;
  /** Positions by key, which go before urgency. Sessions without one come first. */
  fixedOrder?: ReadonlyMap<string, number>;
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

/** Active sessions stay in one order, or they would swap places with every word that they say. */
function recencyOf({ view, urgency }: Branch): number {
  return urgency ? 0 : (view.session.updatedAt ?? 0);
}

/** Searches all that a session's row shows. */
export function sessionMatcher(query: string, servers: ConnectionView[]): TreeOptions['includes'] {
  if (!query.trim()) return () => true;
  const matches = matcher(query);
  return ({ connectionId, session, unread }) => {
    const server = servers.find(({ id }) => id === connectionId);
    const { state, place, activity } = summarize(session, server, Date.now);
    const { title, error, lastMessage, id } = session;
    const texts = [title, unread ? 'Unread' : '', state, place, activity, error, lastMessage, id];
    return matches(searchable(texts));
  };
}

/** Waiting sessions first, then other active ones, then the most recent. */
export function treeRows(views: SessionView[], { includes, fixedOrder }: TreeOptions): TreeRow[] {
  const keys = new Set(views.map(({ key }) => key));
  const childrenOf = childrenByParent(views);
  const positionOf = ({ view }: Branch): number => fixedOrder?.get(view.key) ?? -1;

  const placed = new Set<string>();
  function branchesOf(candidates: SessionView[], isParentIncluded: boolean): Branch[] {
    const branches = candidates.flatMap((view): Branch[] => {
      if (placed.has(view.key)) return [];
      placed.add(view.key);
      const isIncluded = isParentIncluded || includes(view);
      const children = branchesOf(childrenOf.get(view.key) ?? [], isIncluded);
      if (children.length === 0 && !isIncluded) return [];
      const urgency = children.reduce((most, child) => Math.max(most, child.urgency), 0);
      return [{ view, children, urgency: Math.max(urgencyOf(view), urgency) }];
    });
    return branches.sort(
      (a, b) =>
        positionOf(a) - positionOf(b) || b.urgency - a.urgency || recencyOf(b) - recencyOf(a),
    );
  }

  const flatten = (branches: Branch[], depth: number): TreeRow[] =>
    branches.flatMap(({ view, children }) => [{ view, depth }, ...flatten(children, depth + 1)]);
  const roots = views.filter((view) => !keys.has(parentKey(view) ?? ''));
  // After the roots, only sessions that claim to be their own ancestors are left to place.
  return flatten(branchesOf([...roots, ...views], false), 0);
}
