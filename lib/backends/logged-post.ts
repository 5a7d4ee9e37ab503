import type { Host } from '@/lib/model/backend';

/**
 * Logs an outgoing POST, and returns the function that logs what came of it: the reply's status
 * and body, or `failed` and the reason.
 */
export function logPost(
  host: Host,
  sessionId: string,
  url: string,
  body: string,
): (status: number | 'failed', text: string) => void {
  const name = `POST ${new URL(url).pathname}`;
  host.log(sessionId, { origin: 'sent', at: Date.now(), name, data: body });
  return (status, text) =>
    host.log(sessionId, { origin: 'reply', at: Date.now(), name: String(status), data: text });
}
