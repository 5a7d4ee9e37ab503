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
