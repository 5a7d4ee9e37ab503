import { ALLOW, always, DENY, grant } from '@/lib/cards/choices';
import { gist } from '@/lib/cards/summary';
import type { AgentRequest, Choice } from '@/lib/model/request';
import { count, oneLine } from '@/lib/model/text';
import { matchesRule } from '../wildcard';

export const NOTE = { label: 'Note for the agent', required: false, maxLength: 10_000 };
const ONCE: Choice = { ...ALLOW, id: 'once' };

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

interface Grant {
  name: string;
  /** What “Always allow” would save. Without any, it is not offered. */
  patterns: string[];
  reach: string;
  /** The other open permissions, and those of their subjects that the grant would be matched with. */
  others: AgentRequest[];
  subjectsOf(other: AgentRequest): string[];
}

/** A permission's choices. A request that is not read whole can only be refused. */
export function permissionChoices(request: AgentRequest, noes: Choice[], offer: Grant): Choice[] {
  if (request.partial) return noes;
  return [ONCE, ...noes, ...(offer.patterns.length > 0 ? [allowAlways(offer)] : [])];
}

function allowAlways({ name, patterns, reach, others, subjectsOf }: Grant): Choice {
  const what = patterns.includes('*')
    ? (EVERYTHING.get(name) ?? `every use of ${name}`)
    : [...new Set(patterns)].map((pattern) => `“${pattern}”`).join(', ');
  const covers =
    name === 'external_directory' ? `every tool, writing ones too, to reach ${what}` : what;
  // One match is enough: rules saved earlier, which we cannot see, may cover the other subjects.
  const isCovered = (subject: string): boolean =>
    patterns.some((rule) => matchesRule(subject, rule));
  const released = others.filter((other) => subjectsOf(other).some(isCovered));
  const [releases, alsoSettles] = settling(released, 'Can also allow');
  const consequence = `Allows ${covers} without asking, ${reach}. ${releases}`.trim();
  return { ...always(consequence), alsoSettles };
}
