import type { AgentRequest, Choice } from '@/lib/model/request';
import { gist } from '@/lib/model/request-gist';
import { count, oneLine } from '@/lib/model/text';
import { matchesRule } from '../../wildcard';
import { isMcpOwner, type Wire, wireOf } from '../wire';

type Rule = NonNullable<Wire['rule']>;

const EVERYTHING = new Map([
  ['shell', 'every command'],
  ['edit', 'every change to every file'],
  ['read', 'reading every file, secret ones too,'],
  ['webfetch', 'fetching every web address'],
]);
const ENDS_TURN = 'Ends the turn. If other work is under way, the agent is told to stop after it.';

function describe(requests: AgentRequest[]): string {
  const names = requests.map((request) => `“${oneLine(gist(request), 80)}”`);
  return `${count(requests.length, 'other request')}: ${names.join(', ')}`;
}

function ids(requests: AgentRequest[]): string[] | undefined {
  return requests.length > 0 ? requests.map(({ id }) => id) : undefined;
}

/** One refusal refuses every waiting permission of its session. */
function refusals(siblings: AgentRequest[]): Choice[] {
  const cascade = siblings.length > 0 ? `Also denies ${describe(siblings)}. ` : '';
  const alsoSettles = ids(siblings);
  return [
    { id: 'reject', label: 'Deny', role: 'refuse', consequence: cascade + ENDS_TURN, alsoSettles },
    {
      id: 'revise',
      label: 'Request changes',
      role: 'other',
      resolution: 'changes-requested',
      consequence: `${cascade}The agent reads your note and carries on.`,
      note: { label: 'What should change', required: true, maxLength: 10_000 },
      alsoSettles,
    },
  ];
}

/** One match is enough: rules that we cannot see may cover the other resources. */
function mayRelease({ action, save }: Rule, other?: Rule): boolean {
  if (other?.action !== action) return false;
  return other.resources.some((resource) => save.some((rule) => matchesRule(resource, rule)));
}

function allowAlways({ action, save }: Rule, directory: string, released: AgentRequest[]): Choice {
  const what = save.includes('*')
    ? (EVERYTHING.get(action) ?? `every use of ${action}`)
    : [...new Set(save)].map((pattern) => `“${pattern}”`).join(', ');
  const releases = released.length > 0 ? ` Can also allow ${describe(released)}.` : '';
  return {
    id: 'always',
    label: 'Always allow',
    role: 'other',
    consequence: `Allows ${what} without asking, in every session of the project at ${directory}. OpenCode saves the rule, so it outlasts a restart.${releases}`,
    alsoSettles: ids(released),
  };
}

function formChoices({ kind, sessionId }: AgentRequest): Choice[] {
  const [send, skip] = kind === 'question' ? ['Send answer', 'Skip'] : ['Send', 'Decline'];
  const consequence = isMcpOwner(sessionId) ? undefined : ENDS_TURN;
  return [
    { id: 'answer', label: send, role: 'accept' },
    { id: 'reject', label: skip, role: 'refuse', consequence },
  ];
}

/** `open` is every request of the server. */
export function choicesFor(request: AgentRequest, wire: Wire, open: AgentRequest[]): Choice[] {
  const { rule, directory } = wire;
  if (!rule) return formChoices(request);
  const others = open.filter(({ id, kind }) => kind === 'approval' && id !== request.id);
  const noes = refusals(others.filter(({ sessionId }) => sessionId === request.sessionId));
  if (request.partial) return noes;
  const choices: Choice[] = [{ id: 'once', label: 'Allow once', role: 'accept' }, ...noes];
  if (rule.save.length === 0) return choices;
  const released = others.filter(
    (other) => wireOf(other)?.directory === directory && mayRelease(rule, wireOf(other)?.rule),
  );
  return [...choices, allowAlways(rule, directory, released)];
}
