import type { DriverContext } from '@/lib/engine/driver';
import type { Delivery } from '@/lib/model/delivery';
import { type Command, type CommandCall, isActive, type Session } from '@/lib/model/session';
import { send } from './answers';
import { type Api, sessionPath } from './api';
import { isMcpOwner } from './wire';

const STOP: Command = {
  id: 'stop',
  label: 'Stop',
  consequence: 'Ends the turn and withdraws its requests. Sub-agents in the background go on.',
  needsConfirmation: true,
};
const MESSAGE: Command = { id: 'message', label: 'Send message', takesText: true };
const STEER: Command = {
  ...MESSAGE,
  consequence: 'The agent reads it after its current step. It answers no request.',
};
export const REMOVE_QUEUED: Command = { id: 'remove', label: 'Remove' };

export function commandsFor({ id, parentId, state }: Omit<Session, 'commands'>): Command[] {
  if (isMcpOwner(id)) return [];
  if (parentId) return isActive(state) ? [STOP] : [];
  return isActive(state) ? [STEER, STOP] : [{ ...MESSAGE, isReply: true }];
}

export function runCommand(
  api: Api,
  context: DriverContext,
  sessionId: string,
  { commandId, messageId = '', text, attemptId }: CommandCall,
): Promise<Delivery> {
  if (commandId === STOP.id) {
    return send(api, context, sessionId, { path: sessionPath(sessionId, 'interrupt'), body: {} });
  }
  if (commandId === REMOVE_QUEUED.id) {
    const path = sessionPath(sessionId, 'inbox', messageId);
    return send(api, context, sessionId, { path, method: 'DELETE' });
  }
  // OpenCode drops a message whose id it has seen, so a retry sends nothing twice.
  const body = { id: `msg_${attemptId}`, text };
  return send(api, context, sessionId, { path: sessionPath(sessionId, 'prompt'), body });
}
