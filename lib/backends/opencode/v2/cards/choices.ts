import { DECLINE, SEND, SKIP } from '@/lib/cards/choices';
import type { AgentRequest, Choice } from '@/lib/model/request';
import { permissionChoices, refusals } from '../../cards/choices';
import { isMcpOwner, type Wire, wireOf } from '../wire';

const ENDS_TURN = 'Ends the turn. If other work is under way, the agent is told to stop after it.';
const REACH = 'in every session of this project. OpenCode saves the rule, so it outlasts a restart';

/** `open` is every request of the server. */
export function choicesFor(request: AgentRequest, wire: Wire, open: AgentRequest[]): Choice[] {
  const { rule, directory } = wire;
  if (!rule) {
    const consequence = isMcpOwner(request.sessionId) ? undefined : ENDS_TURN;
    return [SEND, { ...(request.kind === 'question' ? SKIP : DECLINE), id: 'reject', consequence }];
  }
  const others = open.filter(({ id, kind }) => kind === 'approval' && id !== request.id);
  const siblings = others.filter(({ sessionId }) => sessionId === request.sessionId);
  return permissionChoices(request, refusals(siblings, ENDS_TURN, 'revise'), {
    name: rule.action,
    patterns: rule.save,
    reach: REACH,
    others,
    subjectsOf(other) {
      const { directory: folder, rule: its } = wireOf(other) ?? {};
      return folder === directory && its?.action === rule.action ? its.resources : [];
    },
  });
}
