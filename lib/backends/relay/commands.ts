import { type Command, isActive, type SessionState } from '@/lib/model/session';
import type { CommandId } from '@/lib/protocol/relay';

const WHILE_ACTIVE: (Command & { id: CommandId })[] = [
  {
    id: 'message',
    label: 'Send message',
    consequence: 'The agent reads it at its next step.',
    takesText: true,
  },
  {
    id: 'stop',
    label: 'Stop',
    consequence: "Ends the agent's turn. A command that has started goes on running.",
    needsConfirmation: true,
  },
];
const AT_REST: typeof WHILE_ACTIVE = [
  { id: 'message', label: 'Send message', takesText: true, isReply: true },
];

export function commandsFor(state: SessionState, accepts: CommandId[] = []): Command[] {
  return (isActive(state) ? WHILE_ACTIVE : AT_REST).filter(({ id }) => accepts.includes(id));
}
