import type { Backend } from '@/lib/model/backend';

/** Every kind of server, by the `kind` that settings store. */
export const backends: ReadonlyMap<string, Backend> = new Map<string, Backend>([]);
