import type { AgentRequest, Choice } from '@/lib/model/request';
import { count, oneLine } from '@/lib/model/text';
import { matchesRule } from '../../wildcard';
import { type Rule, type Wire, wireOf } from './ask';

const EVERYTHING = new Map([
  ['bash', 'every command'],
  ['edit', 'every change to every file'],
  ['read', 'reading every file, secret ones too,'],
  ['webfetch', 'fetching every web address'],
]);
const SEND: Choice = { id: 'answer', label: 'Send answer', role: 'accept' };
const SKIP: Choice = {
  id: 'reject',
  label: 'Skip',
  role: 'refuse',
  consequence: "Ends the agent's turn.",
};

function named(requests: AgentRequest[]): string {
  const names = requests.map((request) => wireOf(request).rule?.patterns.join('; '));
  return names.map((name) => `“${oneLine(name ?? 'unreadable request', 60)}”`).join(', ');
}

function ids(requests: AgentRequest[]): string[] | undefined {
  return requests.length > 0 ? requests.map(({ id }) => id) : undefined;
}

function deny({ apiVersion }: Wire, siblings: AgentRequest[]): Choice {
  const cascade =
    siblings.length > 0
      ? `Also denies ${count(siblings.length, 'other request')} of this session: ${named(siblings)}.`
      : "Denies this session's other requests too, if it has any.";
  // A note reaches the model only from the first API, and only if nothing else is denied.
  const carriesOn = apiVersion === 1 && siblings.length === 0;
  return {
    id: 'reject',
    label: 'Deny',
    role: 'refuse',
    consequence: `${cascade} Ends the turn${carriesOn ? ', unless you add a note' : ''}.`,
    note:
      apiVersion === 1
        ? { label: 'Note for the agent', required: false, maxLength: 10_000 }
        : undefined,
    alsoSettles: ids(siblings),
  };
}

/** One match is enough: rules saved earlier, which we cannot see, may cover the other patterns. */
function isReleased(request: AgentRequest, { name, always }: Rule): boolean {
  const other = wireOf(request).rule;
  if (other?.name !== name) return false;
  return other.patterns.some((pattern) => always.some((rule) => matchesRule(pattern, rule)));
}

function allowAlways(
  { apiVersion, directory }: Wire,
  rule: Rule,
  released: AgentRequest[],
): Choice {
  const what = rule.always.includes('*')
    ? (EVERYTHING.get(rule.name) ?? `every use of ${rule.name}`)
    : rule.always.map((pattern) => `“${pattern}”`).join(', ');
  const reach =
    apiVersion === 1
      ? `in every session in ${directory}, until OpenCode restarts`
      : 'in every session of this project, and OpenCode saves the rule';
  const releases = released.length > 0 ? ` Can also release: ${named(released)}.` : '';
  return {
    id: 'always',
    label: 'Always allow',
    role: 'other',
    consequence: `Allows ${what} without asking, ${reach}.${releases}`,
    alsoSettles: ids(released),
  };
}

/** `abandoned`: the permissions that a stopped turn of this session left behind on the server. */
export function choicesFor(
  request: AgentRequest,
  all: AgentRequest[],
  abandoned: Set<string>,
): Choice[] {
  const wire = wireOf(request);
  if (wire.type === 'question') return request.kind === 'question' ? [SEND, SKIP] : [SKIP];

  const others = all.filter((other) => {
    const { type, apiVersion } = wireOf(other);
    const inReach = other.sessionId === request.sessionId || apiVersion === 2;
    return (
      inReach && other.id !== request.id && type === 'permission' && apiVersion === wire.apiVersion
    );
  });
  const siblings = others.filter((other) => other.sessionId === request.sessionId);
  if (request.partial) return [deny(wire, siblings)];

  const choices = [
    { id: 'once', label: 'Allow once', role: 'accept' } as const,
    deny(wire, siblings),
  ];
  const { rule } = wire;
  // "Always" would release an abandoned edit too, and the file would change.
  if (!rule || rule.always.length === 0 || abandoned.has(rule.name)) return choices;
  const released = others.filter((other) => isReleased(other, rule));
  // The second API releases other sessions' requests as well, which this card does not show.
  if (released.some((other) => other.sessionId !== request.sessionId)) return choices;
  return [...choices, allowAlways(wire, rule, released)];
}
