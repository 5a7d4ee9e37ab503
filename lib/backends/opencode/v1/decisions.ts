import type { Envelope } from './envelope';

const PERMISSION_REPLIES = new Map<unknown, string>([
  ['once', 'Allowed'],
  ['always', 'Always allowed'],
  ['reject', 'Denied'],
]);

/** A reply in plain English. Our choices have the ids of OpenCode's replies. */
export function wordReply(asking: string, reply: unknown): string {
  if (asking === 'question') return reply === 'reject' ? 'Skipped' : 'Answered';
  return PERMISSION_REPLIES.get(reply) ?? 'Answered';
}

/** Of an event that says that a request was replied to or rejected. */
export function decisionOf({ type, properties }: Envelope): string {
  return wordReply(
    type.split('.')[0] ?? '',
    type.endsWith('.rejected') ? 'reject' : properties.reply,
  );
}
