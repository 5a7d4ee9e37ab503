import type { Subject } from '@/lib/inspector/analysis/diagnosis';
import { liveStatus, loggedStatus } from '@/lib/inspector/analysis/status';
import { SERVER_EVENTS } from '@/lib/model/logged-event';
import type { InspectorStore } from '../state/inspector-store';
import { sessionKeyOf, whyNotConnected } from '../state/live-state';

type Names = Pick<Subject, 'title' | 'parentKey'>;

/** Every session that the log or the inbox knows of, each with its own status. */
export function subjectsOf(store: InspectorStore): Subject[] {
  const { live, inspection } = store;
  const { index } = inspection;
  const isReady = !store.loading.value && !index.isFarBehind;
  const assemblers = new Map([...index.sessions].map(([{ key }, each]) => [key, each]));
  const names = new Map<string, Names>();
  for (const session of inspection.table.sessions)
    if (session.id !== SERVER_EVENTS) names.set(session.key, session);
  if (!store.imported.value) {
    for (const each of store.waiting.value)
      names.set(sessionKeyOf(each), { title: each.source.ancestry.at(-1) ?? '' });
    for (const { key, session, parentKey } of live.listed.value)
      names.set(key, { title: session.title, parentKey });
  }
  return [...names].map(([key, { title, parentKey }]) => {
    const assembler = isReady ? assemblers.get(key) : undefined;
    const connection = live.connectionOf(key);
    const notConnected = connection && whyNotConnected(connection);
    const logged = loggedStatus(assembler);
    const status = notConnected
      ? logged
      : liveStatus(live.sessions.value.get(key), live.waitingIn(key), logged);
    return { key, title, parentKey, status, notConnected, endsInGap: assembler?.session.endsInGap };
  });
}
