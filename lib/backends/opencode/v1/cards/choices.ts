import type { AgentRequest, Choice } from '@/lib/model/request';
import { count, oneLine } from '@/lib/model/text';
import { describeGrant, idsOf, mayRelease } from '../../cards/grants';
import { type Rule, type Wire, wireOf } from './ask';

/** What else the server holds within the reach of a request's choices. */
export interface Neighbours {
  isKilo: boolean;
  /** The other open permissions. */
  open: AgentRequest[];
  /** The permissions that stopped turns left listed. */
  abandoned: { name?: string }[];
}

export const REQUEST_CHANGES = 'request-changes';

const NOTE = { label: 'Note for the agent', required: false, maxLength: 10_000 };
const ALLOW: Choice = { id: 'once', label: 'Allow once', role: 'accept' };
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

/** One denial denies all of a session's permissions. Only the first API takes a note. */
function refusals({ apiVersion }: Wire, siblings: AgentRequest[]): Choice[] {
  const note = apiVersion === 1 ? NOTE : undefined;
  const deny = { id: 'reject', label: 'Deny', role: 'refuse', note } as const;
  if (siblings.length === 0) {
    const unless = note ? ', unless you add a note' : '';
    return [
      {
        ...deny,
        consequence: `Denies this session's other requests too, if it has any. Ends the turn${unless}.`,
      },
    ];
  }
  const others = `${count(siblings.length, 'other request')} of this session: ${named(siblings)}`;
  const alsoSettles = idsOf(siblings);
  return [
    { ...deny, consequence: `Also denies ${others}. Ends the turn.`, alsoSettles },
    {
      id: REQUEST_CHANGES,
      label: 'Request changes',
      role: 'other',
      resolution: 'changes-requested',
      consequence: 'Denies the same requests, then has the agent carry on with your note.',
      note: { ...NOTE, label: 'What should change', required: true },
      alsoSettles,
    },
  ];
}

function isReleased(request: AgentRequest, { name, always }: Rule): boolean {
  const other = wireOf(request).rule;
  return other?.name === name && mayRelease(always, other.patterns);
}

function reachOf({ apiVersion, directory }: Wire, isKilo: boolean): string {
  if (apiVersion === 2) return 'in every session of this project, and the rule is saved';
  return isKilo
    ? 'in every project, permanently: Kilo saves the rule in its global configuration'
    : `in every session in ${directory}, until OpenCode restarts`;
}

function allowAlways(request: AgentRequest, { isKilo, open, abandoned }: Neighbours): Choice[] {
  const wire = wireOf(request);
  const { rule } = wire;
  // It would release an abandoned edit too, and the file would change.
  if (!rule?.always.length || abandoned.some((other) => other.name === rule.name)) return [];
  const released = open.filter((other) => isReleased(other, rule));
  const releases = released.length > 0 ? ` Can also release: ${named(released)}.` : '';
  return [
    {
      id: 'always',
      label: 'Always allow',
      role: 'other',
      consequence: `Allows ${describeGrant(rule.name, rule.always)} without asking, ${reachOf(wire, isKilo)}.${releases}`,
      alsoSettles: idsOf(released),
    },
  ];
}

export function choicesFor(request: AgentRequest, neighbours: Neighbours): Choice[] {
  const wire = wireOf(request);
  if (wire.type === 'question') return request.kind === 'question' ? [SEND, SKIP] : [SKIP];
  const no = refusals(
    wire,
    neighbours.open.filter(({ sessionId }) => sessionId === request.sessionId),
  );
  return request.partial ? no : [ALLOW, ...no, ...allowAlways(request, neighbours)];
}
