import type { AgentRequest } from '@/lib/model/request';
import { isRunning, type Row } from '../sessions/row';
import { dismiss } from './base';

export const TRUST_ID = 'folder-trust';

/** A yes grants Full access to the folder, so only TALOS's own window may give it. */
export function trustCard(row: Row): AgentRequest {
  const text =
    'TALOS asks whether you trust this session’s folder. Until you answer in TALOS, Full access acts as “On request”.';
  return {
    kind: 'approval',
    id: TRUST_ID,
    sessionId: row.sessionId,
    title: 'Trust a folder',
    details: [{ type: 'prose', label: 'Request', text }],
    warnings: [],
    choices: [dismiss('TALOS goes on asking.')],
    needsCard: true,
    nonBlocking: true,
    silent: !isRunning(row),
  };
}
