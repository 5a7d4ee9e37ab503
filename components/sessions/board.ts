import {
  type ConnectionView,
  type EndedTurn,
  type SessionView,
  sessionKey,
  type WaitingRequest,
} from '@/lib/model/inbox';
import { isActive } from '@/lib/model/session';
import { childrenByParent, parentKey } from '@/lib/model/session-tree';

/** What a session needs, most urgent first. */
export const GROUPS = ['Waiting', 'Your turn', 'Working', 'At rest'] as const;
type Need = (typeof GROUPS)[number];
/** `New` holds the sessions that arrive while the rows are held in place. */
export type Group = Need | 'New';

/** A session with all that the inbox knows of it. */
export interface Entry {
  view: SessionView;
  /** Absent once the server no longer lists the session. */
  server?: ConnectionView;
  /** Its own requests, oldest first. */
  requests: WaitingRequest[];
  turn?: EndedTurn;
  parentTitle?: string;
}

export interface Row {
  entry: Entry;
  group: Group;
  depth: number;
}

interface Sources {
  sessions: SessionView[];
  servers: ConnectionView[];
  waiting: WaitingRequest[];
  turns: EndedTurn[];
}

/** By session key. */
export function entriesOf({ sessions, servers, waiting, turns }: Sources): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (const view of sessions) {
    const server = servers.find(({ id }) => id === view.connectionId);
    entries.set(view.key, { view, server, requests: [] });
  }
  for (const entry of entries.values())
    entry.parentTitle = entries.get(parentKey(entry.view) ?? '')?.view.session.title;
  for (const item of waiting)
    entries.get(sessionKey({ ...item, sessionId: item.request.sessionId }))?.requests.push(item);
  for (const turn of turns) {
    const entry = entries.get(sessionKey(turn));
    if (entry) entry.turn = turn;
  }
  return entries;
}

export function isInSight({ server }: Entry): boolean {
  return server?.status.state === 'online';
}

export function needOf(entry: Entry): Need {
  const { state } = entry.view.session;
  if (entry.requests.length > 0) return 'Waiting';
  if (entry.turn) return 'Your turn';
  // Of a server out of sight, nothing says that its sessions still work.
  if (!isActive(state) || !isInSight(entry)) return 'At rest';
  return state === 'waiting' ? 'Waiting' : 'Working';
}

/** Since when a session has been as it is, if its server tells. */
export function sinceOf({ view: { session }, requests, turn }: Entry): number | undefined {
  const own = isActive(session.state)
    ? session.turnStartedAt
    : (session.turnEndedAt ?? session.updatedAt);
  return requests[0]?.since ?? turn?.endedAt ?? own;
}

interface Branch {
  entry: Entry;
  children: Branch[];
  /** The most urgent need in the branch, by its place in `GROUPS`. A sub-agent lifts its ancestors. */
  rank: number;
  since: number;
}

const AT_REST = GROUPS.indexOf('At rest');

function branchOf(entry: Entry, children: Branch[]): Branch {
  const own = { rank: GROUPS.indexOf(needOf(entry)), since: sinceOf(entry) ?? 0 };
  const { rank, since } = children.reduce(
    (most, child) => (child.rank < most.rank ? child : most),
    own,
  );
  return { entry, children, rank, since };
}

/** The longest wait comes first, and at rest the most recent. */
function byUrgency(a: Branch, b: Branch): number {
  return a.rank - b.rank || (a.rank === AT_REST ? b.since - a.since : a.since - b.since);
}

/**
 * The board from top to bottom, with sub-agents beneath their parents. Each session that `includes`
 * picks brings its ancestors and its sub-agents.
 */
export function rowsOf(entries: Map<string, Entry>, includes: (entry: Entry) => boolean): Row[] {
  const views = [...entries.values()].map(({ view }) => view);
  const childrenOf = childrenByParent(views);
  const placed = new Set<string>();
  /** Sub-agents that have ended would push the sessions that need a look off the screen. */
  const setAside: Branch[] = [];

  function branchesOf(candidates: SessionView[], isParentIncluded: boolean): Branch[] {
    return candidates.flatMap(({ key }): Branch[] => {
      const entry = entries.get(key);
      if (!entry || placed.has(key)) return [];
      placed.add(key);
      const isIncluded = isParentIncluded || includes(entry);
      const children = branchesOf(childrenOf.get(key) ?? [], isIncluded).sort(byUrgency);
      if (children.length === 0 && !isIncluded) return [];
      const branch = branchOf(entry, children);
      if (branch.rank === AT_REST) return [branch];
      setAside.push(...children.filter(({ rank }) => rank === AT_REST));
      return [{ ...branch, children: children.filter(({ rank }) => rank !== AT_REST) }];
    });
  }

  const flatten = ({ entry, children }: Branch, group: Group, depth: number): Row[] => [
    { entry, group, depth },
    ...children.flatMap((child) => flatten(child, group, depth + 1)),
  ];
  const roots = views.filter((view) => !entries.has(parentKey(view) ?? ''));
  // After the roots, only sessions that claim to be their own ancestors are left to place.
  const branches = branchesOf([...roots, ...views], false);
  return [...branches, ...setAside]
    .sort(byUrgency)
    .flatMap((branch) => flatten(branch, GROUPS[branch.rank] ?? 'At rest', 0));
}

/** A session that its server no longer lists, as it was last seen, with nothing left to do to it. */
export function asGone({ view, parentTitle }: Entry): Entry {
  const session = { ...view.session, commands: [], queue: [], terminal: undefined };
  return { view: { ...view, session, unread: false }, requests: [], parentTitle };
}

/** Keeps every row where it is, with its session's news. Arrivals join the end. */
export function holdRows(before: Row[], fresh: Row[], entries: Map<string, Entry>): Row[] {
  const held = new Set(before.map(({ entry }) => entry.view.key));
  const arrivals = fresh.filter(({ entry }) => !held.has(entry.view.key));
  return [
    ...before.map((row) => ({
      ...row,
      entry: entries.get(row.entry.view.key) ?? asGone(row.entry),
    })),
    ...arrivals.map(({ entry }): Row => ({ entry, group: 'New', depth: 0 })),
  ];
}
