import { ALLOW, DENY, grant } from '@/lib/cards/choices';
import { gist } from '@/lib/cards/summary';
import type { AgentRequest, Choice } from '@/lib/model/request';
import { count, oneLine } from '@/lib/model/text';
import { matchesRule } from '../wildcard';

export const NOTE = { label: 'Note for the agent', required: false, maxLength: 10_000 };
export const ONCE: Choice = { ...ALLOW, id: 'once' };

/** By permission: what a grant of `*` covers. Version 1 says `bash` where version 2 says `shell`. */
const EVERYTHING = new Map([
  ['bash', 'every command'],
  ['shell', 'every command'],
  ['edit', 'every change to every file'],
  ['read', 'reading every file, secret ones too,'],
  ['webfetch', 'fetching every web address'],
]);

/** A choice that settles `others` too, and starts or ends its consequence by naming them. */
function settling(others: AgentRequest[], verb: string): [sentence: string, ids?: string[]] {
  if (others.length === 0) return [''];
  const names = others.map((request) => `“${oneLine(gist(request), 80)}”`).join(', ');
  return [
    `${verb} ${count(others.length, 'other request')}: ${names}.`,
    others.map(({ id }) => id),
  ];
}

/** “Deny” and “Request changes”. Either refuses the session's other permissions, its `siblings`. */
export function refusals(
  siblings: AgentRequest[],
  afterDenial: string,
  changesId: string,
): [Choice, Choice] {
  const [cascade, alsoSettles] = settling(siblings, 'Also denies');
  const revise = `${cascade} The agent reads your note and carries on.`.trim();
  return [
    { ...DENY, id: 'reject', consequence: `${cascade} ${afterDenial}`.trim(), alsoSettles },
    {
      ...grant(changesId, 'Request changes', revise),
      resolution: 'changes-requested',
      note: { ...NOTE, label: 'What should change', required: true },
      alsoSettles,
    },
  ];
}

/** `others` are the requests that wait for the same permission, each with its subjects. */
export function allowAlways(
  { name, patterns, reach }: { name: string; patterns: string[]; reach: string },
  others: [request: AgentRequest, subjects: string[]][],
): Choice {
  const what = patterns.includes('*')
    ? (EVERYTHING.get(name) ?? `every use of ${name}`)
    : [...new Set(patterns)].map((pattern) => `“${pattern}”`).join(', ');
  const covers =
    name === 'external_directory' ? `every tool, writing ones too, to reach ${what}` : what;
  // One match is enough: rules saved earlier, which we cannot see, may cover the other subjects.
  const released = others.flatMap(([request, subjects]) =>
    subjects.some((subject) => patterns.some((rule) => matchesRule(subject, rule))) ? request : [],
  );
  const [releases, alsoSettles] = settling(released, 'Can also allow');
  const consequence = `Allows ${covers} without asking, ${reach}. ${releases}`.trim();
  return { ...grant('always', 'Always allow', consequence), alsoSettles };
}
