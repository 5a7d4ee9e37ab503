import type { JSX } from 'preact';
import { liveSettings } from '@/lib/browser/page/live-settings';
import type { GapCause } from '@/lib/model/logged-event';
import type { InspectorStore } from './state/inspector-store';

const CAUSES: Partial<Record<GapCause, string>> = {
  'log-off': 'the log was off',
  full: 'they could not be stored',
};

function sentenceOf(store: InspectorStore): string | undefined {
  const isImport = store.imported.value !== undefined;
  if (!isImport && liveSettings.value?.settings.log.enabled === false)
    return 'Later events are missing: the log is off. Switch it on in Settings.';
  const { sessions } = store.inspection.table;
  if (store.choice.value && !store.loading.value && sessions.length === 0)
    return 'The log has no events of this session yet. Any that the extension did not hear are missing.';
  const chosen =
    store.chosenSession ?? (isImport && sessions.length === 1 ? sessions[0] : undefined);
  const { missed } = chosen ?? sessions.find((session) => session.missed) ?? {};
  const whose = chosen ? 'Later events' : 'Later events of some sessions';
  if (missed && CAUSES[missed]) return `${whose} are missing: ${CAUSES[missed]}.`;
  // Among all sessions, nearly every old one ended before the extension last connected.
  if (chosen?.endsInGap) return 'Later events may be missing: the extension was not connected.';
  return undefined;
}

/** Marks, under every view, a gap that no event follows. */
export function LogEnd({ store }: { store: InspectorStore }): JSX.Element | null {
  const sentence = sentenceOf(store);
  return sentence ? <p class="notice caution log-end">{sentence}</p> : null;
}
