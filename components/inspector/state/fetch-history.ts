import { computed, effect } from '@preact/signals';
import { familyOf } from '@/lib/inspector/events/session';
import type { SessionRef } from '@/lib/model/session';
import type { InspectorStore } from './inspector-store';

/** A server has few streams to give, and the rest are for sessions that run. */
const MAX_SUB_AGENTS = 2;

function refOf(key: string): SessionRef[] {
  const [connectionId, sessionId] = key.split('/').map(decodeURIComponent);
  return connectionId && sessionId ? [{ connectionId, sessionId }] : [];
}

/** Has the background fetch and stream the chosen session, and for the timeline its sub-agents. */
export function fetchHistory(store: InspectorStore): void {
  // As text, so that an unchanged list is not declared again.
  const keys = computed(() => {
    const choice = store.choice.value;
    if (store.navigation.view.value !== 'timeline' || !choice) return choice;
    const logged = new Set(store.logged.value.map(({ key }) => key));
    const [, ...subAgents] = familyOf(choice, store.live.listed.value);
    const lacking = subAgents.filter((key) => !logged.has(key));
    return [choice, ...lacking.slice(0, MAX_SUB_AGENTS)].join('\n');
  });
  effect(() => store.inbox.declare({ inspecting: keys.value.split('\n').flatMap(refOf) }));
}
