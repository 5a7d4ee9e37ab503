import * as v from 'valibot';
import type { Option } from '../../core/card';
import type { Decision } from './decision';

export const ACCEPTS_EDITS =
  'Allows every edit in the working folders without asking, and some file commands there, such as touch';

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
const GrantSchema = v.variant('type', [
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

function describe(grant: v.InferOutput<typeof GrantSchema>): string {
  const reach = DESTINATIONS[grant.destination];
  switch (grant.type) {
    case 'addRules': {
      const rules = grant.rules.map(({ toolName, ruleContent }) =>
        ruleContent === undefined ? `every use of ${toolName}` : `${toolName}(${ruleContent})`,
      );
      return `Allows ${rules.join(' and ')} without asking, ${reach}.`;
    }
    case 'addDirectories':
      return `Makes ${grant.directories.join(' and ')} a working folder, ${reach}.`;
    case 'setMode':
      return `${ACCEPTS_EDITS}, ${reach}.`;
  }
}

/** “Always allow”, if Claude Code suggests any grants and we can name each of them. */
export function alwaysOptions(suggestions: unknown): Option<Decision>[] {
  const grants = v.safeParse(v.pipe(v.array(GrantSchema), v.nonEmpty()), suggestions);
  if (!grants.success) return [];
  return [
    {
      id: 'always',
      label: 'Always allow',
      role: 'other',
      resolution: 'allowed',
      consequence: grants.output.map(describe).join(' '),
      reply: () => ({ behavior: 'allow', updatedPermissions: grants.output }),
    },
  ];
}
