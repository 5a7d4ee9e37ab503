import * as v from 'valibot';
import { always } from '@/lib/cards/choices';
import type { Choice } from '@/lib/model/request';
import { NOTE, type Option } from '../../core/card';

function output(decision: object): object {
  return { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } };
}

type Updates = { updatedInput?: object; updatedPermissions?: object[] };

export function allowed(updates: Updates): object {
  return output({ behavior: 'allow', ...updates });
}

export function allowing(choice: Choice, updates: Updates = {}): Option<object> {
  return { ...choice, reply: () => allowed(updates) };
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

export const MODES = {
  default: 'Asks before each edit',
  acceptEdits:
    'Allows every edit in the working folders without asking, and some file commands there, such as touch',
  auto: 'Lets a classifier allow or refuse edits and commands without asking',
};

const DESTINATIONS = {
  session: 'for the rest of this session',
  localSettings:
    "in every session of this project (saved in the project's .claude/settings.local.json)",
  projectSettings:
    "for everyone who uses this project (saved in the project's .claude/settings.json)",
  userSettings: 'in every project (saved in ~/.claude/settings.json)',
};
const destination = v.picklist(Object.keys(DESTINATIONS) as (keyof typeof DESTINATIONS)[]);

// Strict, because a grant with a field that we cannot put into words must not be offered.
export const GrantSchema = v.variant('type', [
  v.strictObject({
    type: v.literal('addRules'),
    behavior: v.literal('allow'),
    rules: v.array(v.strictObject({ toolName: v.string(), ruleContent: v.optional(v.string()) })),
    destination,
  }),
  v.strictObject({
    type: v.literal('addDirectories'),
    directories: v.array(v.string()),
    destination,
  }),
  v.strictObject({ type: v.literal('setMode'), mode: v.literal('acceptEdits'), destination }),
]);

function describe(update: v.InferOutput<typeof GrantSchema>): string {
  const reach = DESTINATIONS[update.destination];
  switch (update.type) {
    case 'addRules': {
      const rules = update.rules.map(({ toolName, ruleContent }) =>
        ruleContent === undefined ? `every use of ${toolName}` : `${toolName}(${ruleContent})`,
      );
      return `Allows ${rules.join(' and ')} without asking, ${reach}.`;
    }
    case 'addDirectories':
      return `Makes ${update.directories.join(' and ')} a working folder, ${reach}.`;
    case 'setMode':
      return `${MODES[update.mode]}, ${reach}.`;
  }
}

/** “Always allow”, if Claude Code suggests any grants and we can name each of them. */
export function alwaysOptions(suggestions: unknown): Option<object>[] {
  const grants = v.safeParse(v.pipe(v.array(GrantSchema), v.nonEmpty()), suggestions);
  if (!grants.success) return [];
  const choice = always(grants.output.map(describe).join(' '));
  return [allowing(choice, { updatedPermissions: grants.output })];
}
