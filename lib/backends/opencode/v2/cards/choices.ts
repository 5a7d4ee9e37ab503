import { gist } from '@/lib/cards/summary';
import type { AgentRequest, Choice } from '@/lib/model/request';
import { count, oneLine } from '@/lib/model/text';
import { describeGrant, idsOf, mayRelease } from '../../cards/grants';
import { isMcpOwner, type Wire, wireOf } from '../wire';

type Rule = NonNullable<Wire['rule']>;

const ENDS_TURN = 'Ends the turn. If other work is under way, the agent is told to stop after it.';

function describe(requests: AgentRequest[]): string {
  const names = requests.map((request) => `“${oneLine(gist(request), 80)}”`);
  return `${count(requests.length, 'other request')}: ${names.join(', ')}`;
}

/** One refusal refuses every waiting permission of its session. */
function refusals(siblings: AgentRequest[]): Choice[] {
  const cascade = siblings.length > 0 ? `Also denies ${describe(siblings)}. ` : '';
  const alsoSettles = idsOf(siblings);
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

function allowAlways({ action, save }: Rule, directory: string, others: AgentRequest[]): Choice {
  const released = others.filter((other) => {
    const { rule, directory: folder } = wireOf(other) ?? {};
    return folder === directory && rule?.action === action && mayRelease(save, rule.resources);
  });
  const releases = released.length > 0 ? ` Can also allow ${describe(released)}.` : '';
  return {
    id: 'always',
    label: 'Always allow',
    role: 'other',
    consequence: `Allows ${describeGrant(action, save)} without asking, in every session of this project. OpenCode saves the rule, so it outlasts a restart.${releases}`,
    alsoSettles: idsOf(released),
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
  return rule.save.length > 0 ? [...choices, allowAlways(rule, directory, others)] : choices;
}
