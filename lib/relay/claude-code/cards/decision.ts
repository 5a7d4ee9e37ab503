import type { Choice } from '@/lib/model/request';
import { NOTE, type Option } from '../../core/card';

/**
 * There is no `interrupt` here: if the terminal had allowed the command a moment before, it would
 * be killed. A late denial without it is ignored.
 */
export type Decision =
  | { behavior: 'allow'; updatedInput?: object; updatedPermissions?: unknown[] }
  | { behavior: 'deny'; message: string };

/** A no, with the person's note or else with `message`. The model reads that and goes on. */
export function refusing(choice: Choice, message: string): Option<Decision> {
  return {
    note: NOTE,
    ...choice,
    reply: ({ note }) => ({ behavior: 'deny', message: note?.trim() ? note : message }),
  };
}
