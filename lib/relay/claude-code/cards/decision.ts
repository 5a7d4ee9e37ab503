import type { Answer, Choice } from '@/lib/model/request';
import { NOTE, type Option } from '../../core/card';

function output(decision: object): object {
  return { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } };
}

export function allowing(
  choice: Choice,
  updates?: (answer: Answer) => { updatedInput?: object; updatedPermissions?: object[] },
): Option<object> {
  return { ...choice, reply: (answer) => output({ behavior: 'allow', ...updates?.(answer) }) };
}

/**
 * A no, with the person's note or else with `message`. The model reads that and goes on. It never
 * has `interrupt`, which would kill a command that the terminal had allowed a moment before.
 */
export function refusing(choice: Choice, message: string): Option<object> {
  return {
    note: NOTE,
    ...choice,
    reply: ({ note }) => output({ behavior: 'deny', message: note?.trim() ? note : message }),
  };
}
