import type { JSX } from 'preact';
import type { Item } from '@/lib/inspector/events/item';
import { RESOLUTION_TEXT, type Resolution } from '@/lib/model/resolution';
import type { InspectorStore } from './state/inspector-store';

type Tone = 'good' | 'caution' | 'danger' | 'neutral';

const TONES: Partial<Record<Resolution, Tone>> = {
  allowed: 'good',
  approved: 'good',
  answered: 'good',
  denied: 'danger',
  declined: 'danger',
};

function outcomeOf(store: InspectorStore, item: Item): [string, Tone] | undefined {
  const { kind, end, resolution, exitCode, failed, denied, leftOpen, session } = item;
  if (resolution) return [RESOLUTION_TEXT[resolution], TONES[resolution] ?? 'neutral'];
  if (denied) return ['Denied', 'danger'];
  if (exitCode !== undefined) return [`Exit code ${exitCode}`, exitCode === 0 ? 'good' : 'danger'];
  if (failed) return ['Failed', 'danger'];
  if (end !== undefined || (kind !== 'tool' && kind !== 'request')) return undefined;
  if (store.live.waitingFor(item)) return ['Waiting', 'caution'];
  if (store.live.waitingFor(item.request)) return undefined;
  if (store.isUnderWay(item)) return ['Running', 'neutral'];
  if (leftOpen ? leftOpen.by === 'gap' : session.endsInGap) return ['Outcome unknown', 'neutral'];
  return [kind === 'tool' ? 'No result' : 'No resolution', 'caution'];
}

/** What became of an item, as a tag. */
export function Outcome({
  store,
  item,
}: {
  store: InspectorStore;
  item: Item;
}): JSX.Element | null {
  const outcome = outcomeOf(store, item);
  return outcome ? <span class={`tag ${outcome[1]}`}>{outcome[0]}</span> : null;
}
