import type { Choice } from '@/lib/model/request';

export const ALLOW: Choice = { id: 'allow', label: 'Allow once', role: 'accept' };
export const DENY: Choice = { id: 'deny', label: 'Deny', role: 'refuse' };
export const SEND: Choice = { id: 'answer', label: 'Send answer', role: 'accept' };
export const SKIP: Choice = { id: 'skip', label: 'Skip', role: 'refuse' };
export const DECLINE: Choice = { id: 'decline', label: 'Decline', role: 'refuse' };
export const APPROVE: Choice = { id: 'approve', label: 'Approve plan', role: 'accept' };
export const REVISE: Choice = { id: 'revise', label: 'Request changes', role: 'refuse' };

/** A yes other than the plain one. `consequence` says what it covers, and for how long. */
export function grant(id: string, label: string, consequence: string): Choice {
  return { id, label, role: 'other', consequence };
}

/** A no other than the plain one. */
export function denial(id: string, label: string, consequence: string): Choice {
  return { ...grant(id, label, consequence), resolution: 'denied' };
}

export function forSession(consequence: string): Choice {
  return grant('session', 'Allow for this session', consequence);
}

export function always(consequence: string): Choice {
  return grant('always', 'Always allow', consequence);
}
