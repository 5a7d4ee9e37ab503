import { SEND, SKIP } from '@/lib/cards/choices';
import type { AgentRequest, Choice } from '@/lib/model/request';
import { NOTE, permissionChoices, refusals } from '../../cards/choices';
import type { Program } from '../program';
import { type Wire, wireOf } from './ask';

/** What else the server holds within the reach of a request's choices. */
export interface Neighbours {
  program: Program;
  /** The other open permissions. */
  open: AgentRequest[];
  /** The permissions that stopped turns left listed. */
  abandoned: { name?: string }[];
}

export const REQUEST_CHANGES = 'request-changes';

const SAVED = 'in every session of this project, and the rule is saved';
const REJECT: Choice = { ...SKIP, id: 'reject', consequence: "Ends the agent's turn." };

/** One denial denies all of a session's permissions. Only the first API takes a note. */
function noes({ apiVersion }: Wire, siblings: AgentRequest[]): Choice[] {
  const note = apiVersion === 1 ? NOTE : undefined;
  const [deny, revise] = refusals(siblings, 'Ends the turn.', REQUEST_CHANGES);
  if (siblings.length > 0) return [{ ...deny, note }, revise];
  const consequence = `Denies this session's other requests too, if it has any. Ends the turn${note ? ', unless you add a note' : ''}.`;
  return [{ ...deny, note, consequence }];
}

export function choicesFor(
  request: AgentRequest,
  { program, open, abandoned }: Neighbours,
): Choice[] {
  const wire = wireOf(request);
  if (wire.type === 'question') return request.kind === 'question' ? [SEND, REJECT] : [REJECT];
  const siblings = open.filter(({ sessionId }) => sessionId === request.sessionId);
  const { name = '', always = [] } = wire.rule ?? {};
  return permissionChoices(request, noes(wire, siblings), {
    name,
    // “Always” would release an abandoned edit too, and the file would change.
    patterns: abandoned.some((other) => other.name === name) ? [] : always,
    reach: wire.apiVersion === 2 ? SAVED : program.grantReach(wire.directory),
    others: open,
    subjectsOf(other) {
      const { rule } = wireOf(other);
      return rule?.name === name ? rule.patterns : [];
    },
  });
}
