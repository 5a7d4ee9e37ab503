import type { JsonRecord } from '@/lib/model/json';
import type { Resolution } from '@/lib/model/resolution';
import type { Kind, TalosEvent } from './event';

/** By the `status` or `action` of the event that ends a question, form or plan. */
const RESOLUTIONS = new Map<unknown, Resolution>([
  ['answered', 'answered'],
  ['accept', 'answered'],
  ['skipped', 'skipped'],
  ['decline', 'declined'],
  ['expired', 'expired'],
  ['unanswerable', 'withdrawn'],
  ['approved', 'approved'],
  ['changes-requested', 'changes-requested'],
]);

/** What an event says about a request. Without a `resolution`, it raises the request. */
export interface RequestEvent {
  kind: Kind;
  id: string;
  resolution?: Resolution;
}

function approvalResolution({ approvato, ambito, motivo }: JsonRecord): Resolution {
  if (approvato === true) return 'allowed';
  if (motivo === 'fermato') return 'withdrawn';
  // The person edited what was proposed, and saved their own version in TALOS.
  if (motivo === 'modificata-dalla-persona') return 'answered';
  // In 0.1.25 a stop looks exactly like a plain denial.
  return motivo || ambito ? 'denied' : 'denied-or-stopped';
}

export function requestEventOf({ type, body }: TalosEvent): RequestEvent | undefined {
  const id = body.requestId;
  if (typeof id !== 'string') return undefined;
  const ended = (kind: Kind): RequestEvent => {
    // TALOS gives a reason only when it cancels a request itself.
    const cancelled = body.motivo ? 'withdrawn' : 'cancelled';
    return { kind, id, resolution: RESOLUTIONS.get(body.status ?? body.action) ?? cancelled };
  };
  switch (type) {
    case 'ApprovalRequested':
      return { kind: 'approval', id };
    case 'ApprovalResolved':
      return { kind: 'approval', id, resolution: approvalResolution(body) };
    case 'UserQuestionRequested':
      return { kind: 'question', id };
    case 'UserQuestionResolved':
      return ended('question');
    case 'McpElicitationRequested':
      return { kind: 'form', id };
    case 'McpElicitationResolved':
      return ended('form');
    case 'talos.plan':
      if (body.status === 'unavailable') return undefined;
      return body.status === 'proposed' ? { kind: 'plan', id } : ended('plan');
    default:
      return undefined;
  }
}
