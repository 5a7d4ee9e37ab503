import type { AgentRequest } from '@/lib/model/request';
import { isRunning, type Row } from '../sessions/row';
import { dismiss } from './base';

export const TRUST_ID = 'folder-trust';

/** A yes grants Full access to the folder, so only TALOS's own window may give it. */
export function trustCard(row: Row): AgentRequest {
  return {
    kind: 'approval',
    id: TRUST_ID,
    sessionId: row.sessionId,
    title: 'Trust a folder',
    details: [{ type: 'prose', label: 'Until then', text: 'Full access acts as “On request”.' }],
    warnings: [],
    choices: [dismiss('TALOS goes on asking.')],
    unanswerable: 'Say in TALOS whether you trust this session’s folder.',
    needsCard: true,
    nonBlocking: true,
    silent: !isRunning(row),
  };
}
