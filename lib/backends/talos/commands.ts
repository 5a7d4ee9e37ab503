import type { SendResult } from '@/lib/model/request';
import type { Command, CommandCall } from '@/lib/model/session';
import type { Post, PostResult } from './post';

export const WHILE_RUNNING: Command[] = [
  {
    id: 'queue',
    label: 'Queue message',
    takesText: true,
    consequence: 'Reaches the agent when it would otherwise finish.',
  },
  {
    id: 'redirect',
    label: 'Redirect',
    takesText: true,
    consequence: 'Restarts the turn with your message, and denies whatever it waits for.',
  },
  {
    id: 'stop',
    label: 'Stop',
    needsConfirmation: true,
    consequence:
      'Ends the turn, denies whatever it waits for and pauses queued messages. Sub-agents carry on.',
  },
];

export const SEND: Command = { id: 'send', label: 'Send message', takesText: true };

export const ON_QUEUED: Command[] = [
  {
    id: 'send-now',
    label: 'Send now',
    consequence: 'Restarts a running turn with this message, and denies whatever it waits for.',
  },
  { id: 'remove', label: 'Remove' },
];

const CONFIRMATIONS = new Map([
  ['stop', 'Stopped.'],
  ['queue', 'Queued.'],
  ['redirect', 'Redirect sent.'],
  ['queue/annulla', 'Removed from the queue.'],
]);

function wireCommand({
  commandId,
  text,
  messageId,
}: CommandCall): [route: string, body: object] | undefined {
  const message = { messaggio: text?.trim() };
  if (commandId === 'stop') return ['stop', {}];
  if (commandId === 'queue' || commandId === 'redirect') return [commandId, message];
  if (commandId === 'send') return ['resume', message];
  // Without an id, TALOS would remove whichever message is newest.
  if (messageId === undefined) return undefined;
  return [commandId === 'remove' ? 'queue/annulla' : 'queue/invia', { id: messageId }];
}

/** A turn can end or begin while the person types. Their message then takes the other route. */
function otherRoute(route: string, result: PostResult): string | undefined {
  if (result.ok) return undefined;
  if (route === 'queue' && result.reason === 'concluded-use-resume') return 'resume';
  return route === 'resume' && result.reason === 'running-wait-resume' ? 'queue' : undefined;
}

export async function sendCommand(
  post: Post,
  sessionId: string,
  call: CommandCall,
): Promise<SendResult> {
  const wire = wireCommand(call);
  if (!wire) return { status: 'failed', message: 'TALOS has no such command.' };
  const [route, body] = wire;
  const first = await post(sessionId, route, body);
  const detour = otherRoute(route, first);
  const result = detour ? await post(sessionId, detour, body) : first;
  if (!result.ok) {
    const doubt = result.uncertain
      ? ' It may have arrived: check in TALOS before trying again.'
      : '';
    return { status: 'failed', message: result.message + doubt };
  }
  if (result.data.rimosso === false)
    return { status: 'gone', message: 'That message had already left the queue.' };
  return { status: 'done', message: CONFIRMATIONS.get(detour ?? route) ?? 'Sent.' };
}
