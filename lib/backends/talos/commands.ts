import type { Delivery } from '@/lib/model/delivery';
import type { Command, CommandCall } from '@/lib/model/session';
import type { Post } from './post';
import {
  flaggedKinds,
  isNewer,
  isRunning,
  type Row,
  stateOf,
  workingSubAgents,
} from './sessions/row';

const WHILE_RUNNING: Command[] = [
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
];

const STOP: Command = { id: 'stop', label: 'Stop', needsConfirmation: true };
const STOP_TREE: Command = {
  id: 'stop-tree',
  label: 'Stop with sub-agents',
  needsConfirmation: true,
};

/** By the state in which a sub-agent can take it. */
const ON_SUB_AGENT: Partial<Record<string, Command>> = {
  running: { id: 'pause', label: 'Pause' },
  paused: { id: 'resume', label: 'Resume' },
  failed: { id: 'retry', label: 'Retry' },
};

const SEND: Command = { id: 'send', label: 'Send message', takesText: true, isReply: true };

export const ON_QUEUED: Command[] = [
  {
    id: 'send-now',
    label: 'Send now',
    consequence: 'Restarts a running turn with this message, and denies whatever it waits for.',
  },
  { id: 'remove', label: 'Remove' },
];

/** By command id. */
const ROUTES = new Map<string, { route: string; done: string; body?: object }>([
  [
    'stop-tree',
    { route: 'stop', done: 'Stopped, with its sub-agents.', body: { figlie: 'tutte' } },
  ],
  ['pause', { route: 'delegation/pause', done: 'Pausing.' }],
  ['resume', { route: 'delegation/resume', done: 'Resumed.' }],
  ['retry', { route: 'delegation/retry', done: 'Trying again.' }],
  ['stop', { route: 'stop', done: 'Stopped.' }],
  ['queue', { route: 'queue', done: 'Queued.' }],
  ['redirect', { route: 'redirect', done: 'Redirect sent.' }],
  ['send', { route: 'resume', done: 'Sent.' }],
  ['send-now', { route: 'queue/invia', done: 'Sent.' }],
  ['remove', { route: 'queue/annulla', done: 'Removed from the queue.' }],
]);

/** A turn can end or begin while the person types. By TALOS's reason, the command that then fits. */
const OTHER_COMMAND = new Map<unknown, string>([
  ['concluded-use-resume', 'send'],
  ['running-wait-resume', 'queue'],
]);

export function commandsOf(row: Row): Command[] {
  const state = stateOf(row);
  const background = isNewer(row) ? ' and the background commands that it started' : '';
  const stops = `Ends the turn${background}, denies whatever it waits for and pauses queued messages.`;
  const cancels =
    flaggedKinds(row).length > 0 ? 'Cancels the request that this session waits on.' : undefined;
  const commands = isRunning(row)
    ? [...WHILE_RUNNING, { ...STOP, consequence: `${stops} Sub-agents carry on.` }]
    : [{ ...SEND, consequence: cancels }];
  if (workingSubAgents(row) > 0)
    commands.push({ ...STOP_TREE, consequence: `${stops} Stops every sub-agent below it too.` });
  const hasControls = Boolean(row.padreId) && (isNewer(row) || state === 'paused');
  const control = hasControls && (state !== 'running' || isRunning(row)) && ON_SUB_AGENT[state];
  return control ? [...commands, control] : commands;
}

export async function sendCommand(
  post: Post,
  sessionId: string,
  call: CommandCall,
  isRetry = false,
): Promise<Delivery> {
  const { commandId, text, messageId: id } = call;
  const { route, done, body: fixed } = ROUTES.get(commandId) ?? {};
  // Without an id, TALOS would remove whichever queued message is newest.
  if (!route || (route.startsWith('queue/') && id === undefined))
    return { result: 'not-sent', message: 'TALOS has no such command.' };
  const takesText = ['queue', 'redirect', 'resume'].includes(route);
  const body = takesText ? { messaggio: text?.trim() } : (fixed ?? { id });
  const { delivery, data, reason } = await post(
    sessionId,
    ['sessions', sessionId, ...route.split('/')],
    body,
  );
  const other = takesText && route !== 'redirect' && !isRetry && OTHER_COMMAND.get(reason);
  if (other) return sendCommand(post, sessionId, { ...call, commandId: other }, true);
  if (data.rimosso === false)
    return { result: 'refused', message: 'That message had already left the queue.' };
  return delivery.result === 'accepted' ? { ...delivery, message: done } : delivery;
}
