// For reading the parts of an event that only inform. A wrong type reads as absent.

export type JsonRecord = Partial<Record<string, unknown>>;

export function asRecord(value: unknown): JsonRecord {
  return typeof value === 'object' && value !== null ? value : {};
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

/** Epoch milliseconds, from those or from an ISO date. */
export function asTime(value: unknown): number | undefined {
  return typeof value === 'string' ? Date.parse(value) || undefined : asNumber(value);
}

/** Text as it is, and anything else as indented JSON. */
export function stringify(value: unknown): string {
  return asString(value) ?? JSON.stringify(value, null, 2) ?? '';
}
