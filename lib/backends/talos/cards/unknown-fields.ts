import { type JsonRecord, stringify } from '@/lib/model/json';
import type { Detail } from '@/lib/model/request';

/** A key and its parameters, from which TALOS's own window translates the text beside them. */
export const isTranslationAid = (field: string): boolean => /^frase(Chiave|Params)$/.test(field);

/** The fields of a part of a request that the card does not otherwise show, as they came. */
export function unknownFields(part: JsonRecord, known: string[], prefix = ''): Detail[] {
  return Object.entries(part)
    .filter(([field]) => !known.includes(field) && !isTranslationAid(field))
    .map(([field, value]) => ({ type: 'code', label: prefix + field, text: stringify(value) }));
}
