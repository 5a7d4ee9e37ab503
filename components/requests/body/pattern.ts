import { signal } from '@preact/signals';
import type { RE2JS } from 're2js';

/** A server's pattern could freeze the page in the browser's own engine. RE2 runs in linear time. */
const engine = signal<typeof RE2JS>();

export async function loadPatternEngine(): Promise<void> {
  engine.value = (await import('re2js')).RE2JS;
}

/** A pattern that cannot be checked here, such as one that looks ahead, is left to the server. */
export function breaksPattern(text: string, pattern: string): boolean {
  const re2 = engine.value;
  try {
    return re2?.compile(re2.translateRegExp(pattern)).matcher(text).find() === false;
  } catch {
    return false;
  }
}
