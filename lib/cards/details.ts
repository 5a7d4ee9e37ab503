import { asRecord, stringify } from '@/lib/model/json';
import type { Detail } from '@/lib/model/request';

/** The label of the agent's own words on why it asks. */
export const REASON = 'Reason';

/** A value exactly as it is. No detail for a missing one. */
export function code(label: string, value: unknown, language?: string): Detail[] {
  return value === undefined
    ? []
    : [{ type: 'code', label, text: stringify(value), ...(language && { language }) }];
}

/** No detail for an empty text. */
export function prose(label: string, text: string | null | undefined): Detail[] {
  return text ? [{ type: 'prose', label, text }] : [];
}

export function command(text: string, label = 'Command'): Detail[] {
  return [{ type: 'code', label, text, isCommand: true }];
}

/** Every field that the card does not show otherwise, so that a newer agent's are not dropped. */
export function otherFields(fields: unknown, shown: string[] = [], prefix = ''): Detail[] {
  return Object.entries(asRecord(fields)).flatMap(([key, value]) =>
    shown.includes(key) ? [] : code(prefix + key, value),
  );
}
