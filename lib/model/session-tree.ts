import { type SessionView, sessionKey } from './inbox';

export function parentKey({ connectionId, session }: SessionView): string | undefined {
  return session.parentId === undefined
    ? undefined
    : sessionKey({ connectionId, sessionId: session.parentId });
}

export function childrenByParent(views: SessionView[]): Map<string | undefined, SessionView[]> {
  const children = new Map<string | undefined, SessionView[]>();
  for (const view of views) {
    const parent = parentKey(view);
    const siblings = children.get(parent) ?? [];
    children.set(parent, siblings);
    siblings.push(view);
  }
  return children;
}

/** The keys of a session and of its sub-agents at every depth. */
export function subtreeOf(key: string, views: SessionView[]): Set<string> {
  const childrenOf = childrenByParent(views);
  const family = new Set([key]);
  for (const member of family) {
    for (const child of childrenOf.get(member) ?? []) family.add(child.key);
  }
  return family;
}
