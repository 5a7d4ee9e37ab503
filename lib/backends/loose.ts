// For reading the parts of an event that only inform. A wrong type reads as absent.

export type Fields = Partial<Record<string, unknown>>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

/** Epoch milliseconds, from those or from an ISO date. */
export function timeOf(value: unknown): number | undefined {
  return numberOf(value) ?? (Date.parse(textOf(value) ?? '') || undefined);
}

/** Text as it is, and anything else as indented JSON. */
export function shown(value: unknown): string {
  return textOf(value) ?? JSON.stringify(value, null, 2) ?? '';
}
