import type { Connection, Problem } from '@/lib/model/connection';
import type { Backend } from './driver';

/** A stored connection made ready for its backend, or the reason that it cannot be used. */
export type ResolvedConnection = { connection: Connection } & (
  | { backend: Backend; secret: string; problem?: undefined }
  | { backend?: Backend; problem: Problem }
);
