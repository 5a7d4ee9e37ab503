// What the hooks that only report say of a turn.
import { oneLine } from '@/lib/model/text';
import type { HookInput } from './hook-message';
import type { TurnEvent } from './turn';

export interface BackgroundTask {
  id?: string;
  title: string;
}

/** A teammate is listed as running for as long as it exists, so it holds no finish back. */
export function backgroundTasks(input: HookInput): BackgroundTask[] {
  return (input.background_tasks ?? [])
    .filter(({ status, type }) => status === 'running' && type !== 'teammate')
    .map(({ id, command, description }) => ({
      id,
      title: oneLine(command ?? description ?? 'A task'),
    }));
}

/** Without a status file nothing would confirm a `Stop`, so `canConfirm` false makes it final. */
export function turnEventOf(
  input: HookInput,
  startedAt: number,
  canConfirm: boolean,
): TurnEvent | undefined {
  const turn = { id: input.prompt_id ?? crypto.randomUUID(), startedAt };
  const lastMessage = input.last_assistant_message?.trim();
  switch (input.hook_event_name) {
    case 'UserPromptSubmit':
    case 'SubagentStart':
      return { type: 'start', ...turn };
    case 'Stop': {
      const stillRunning = backgroundTasks(input).map(({ title }) => title);
      const end = { ending: 'finished', lastMessage, stillRunning } as const;
      return { type: canConfirm ? 'stop' : 'end', ...turn, end };
    }
    case 'SubagentStop':
      return { type: 'end', ...turn, end: { ending: 'finished', lastMessage } };
    case 'StopFailure': {
      const error = lastMessage ?? input.error;
      return { type: 'end', ...turn, end: { ending: 'failed', error } };
    }
    case 'Interrupt':
      return { type: 'end', ...turn, end: { ending: 'stopped' } };
    default:
      return undefined;
  }
}
