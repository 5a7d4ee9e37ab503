/** The one wording of each way that a request can end. */
export const RESOLUTION_TEXT = {
  allowed: 'Allowed',
  denied: 'Denied',
  /** For servers that report a stop exactly as they report a denial. */
  'denied-or-stopped': 'Denied or stopped',
  answered: 'Answered',
  skipped: 'Skipped',
  declined: 'Declined',
  approved: 'Plan approved',
  'changes-requested': 'Changes requested',
  dismissed: 'Dismissed',
  cancelled: 'Cancelled',
  expired: 'Expired',
  /** The agent gave it up: its turn was stopped, or its server restarted. */
  withdrawn: 'Withdrawn',
  /** The server lost sight of it, and the agent may still be asking. */
  unknown: 'Outcome unknown',
} as const;

export type Resolution = keyof typeof RESOLUTION_TEXT;

/** By the kind of a request. */
const PLAIN = {
  approval: { accept: 'allowed', refuse: 'denied' },
  question: { accept: 'answered', refuse: 'skipped' },
  form: { accept: 'answered', refuse: 'declined' },
  plan: { accept: 'approved', refuse: 'changes-requested' },
  'tool-result': { accept: 'answered', refuse: 'declined' },
} as const;

/** A choice that is neither the plain yes nor the plain no counts as a yes, unless it says otherwise. */
export function resolutionOf(
  kind: keyof typeof PLAIN,
  choice: { role: string; resolution?: Resolution },
): Resolution {
  return choice.resolution ?? PLAIN[kind][choice.role === 'refuse' ? 'refuse' : 'accept'];
}
