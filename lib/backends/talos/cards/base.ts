import { otherFields } from '@/lib/cards/details';
import type { JsonRecord } from '@/lib/model/json';
import type { Choice, Detail } from '@/lib/model/request';

/** For a request that TALOS has no way to refuse. Nothing is sent. */
export function dismiss(remains: string): Choice {
  const consequence = `Hides it here. ${remains}`;
  return { id: 'dismiss', label: 'Dismiss', role: 'refuse', resolution: 'dismissed', consequence };
}

/** The key and parameters from which TALOS's own window translates a text. */
export const TRANSLATION_FIELDS = ['fraseChiave', 'fraseParams'];

export function unknownFields(part: JsonRecord, known: string[], prefix = ''): Detail[] {
  return otherFields(part, [...known, ...TRANSLATION_FIELDS], prefix);
}
