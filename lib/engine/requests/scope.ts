import { asRecord } from '@/lib/model/json';
import type { AgentRequest, RequestRef } from '@/lib/model/request';
import type { Scope } from '../driver';

/** The scope of one request alone. */
export function only({ sessionId, id }: RequestRef): Scope {
  return { sessionId, id };
}

/** Returns a test for being in any of the scopes. A list can have one for each of 1,000 sessions. */
export function matcherOf(scopes: Scope[]): (request: AgentRequest) => boolean {
  const bySession = new Map<string | undefined, ((request: AgentRequest) => boolean)[]>();
  for (const scope of scopes) {
    const tests = bySession.get(scope.sessionId) ?? [];
    const isExcepted = scope.except && matcherOf(scope.except);
    tests.push((request) => hasFields(request, scope) && !isExcepted?.(request));
    bySession.set(scope.sessionId, tests);
  }
  return (request) =>
    [request.sessionId, undefined].some((key) => bySession.get(key)?.some((test) => test(request)));
}

function hasFields(request: AgentRequest, scope: Scope): boolean {
  const { id, kind, nonBlocking = false, partial = false } = request;
  const wire = asRecord(request.wire);
  return (
    (scope.id ?? id) === id &&
    (scope.kind ?? kind) === kind &&
    (scope.nonBlocking ?? nonBlocking) === nonBlocking &&
    (scope.partial ?? partial) === partial &&
    Object.entries(scope.wire ?? {}).every(([key, value]) => wire[key] === value)
  );
}
