import { type Command, isActive, type SessionState } from '@/lib/model/session';
import type { CommandId, RelaySession } from '@/lib/protocol/relay';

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
    consequence: "Ends the agent's turn.",
    needsConfirmation: true,
  },
];
const AT_REST: typeof WHILE_ACTIVE = [
  { id: 'message', label: 'Send message', takesText: true, isReply: true },
];

export type Abilities = Pick<RelaySession, 'accepts' | 'consequences'>;

export function commandsFor(state: SessionState, abilities: Abilities = {}): Command[] {
  const { accepts = [], consequences = {} } = abilities;
  const whileActive = WHILE_ACTIVE.map((command) => ({
    ...command,
    consequence: consequences[command.id] ?? command.consequence,
  }));
  return (isActive(state) ? whileActive : AT_REST).filter(({ id }) => accepts.includes(id));
}
