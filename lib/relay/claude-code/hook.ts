// The process that Claude Code starts for each event. Whatever fails, it prints nothing and exits
// with 0, so the terminal goes on as if there were no hook.
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { replyOf, sendToRelay } from '../server/hook-client';
import { AGENT_ID, ASKING_EVENTS, hidesDialog } from './hook-events';

/** A relay that hangs stops taking messages once its buffer is full. */
const SEND_TIMEOUT_MS = 1_000;
/** The relay shows a sign of life every second while it keeps a dialog from the terminal. */
const SILENCE_TIMEOUT_MS = 2_500;

async function send(input: { hook_event_name: string }): ReturnType<typeof sendToRelay> {
  const { CLAUDE_PID, CLAUDE_PROJECT_DIR, CLAUDE_CONFIG_DIR, TMUX, TMUX_PANE } = process.env;
  const message = {
    input,
    startedAt: performance.timeOrigin,
    pid: Number(CLAUDE_PID) || undefined,
    project: CLAUDE_PROJECT_DIR,
    configFolder: CLAUDE_CONFIG_DIR,
    tmux: TMUX && TMUX_PANE ? { socket: TMUX.split(',')[0], pane: TMUX_PANE } : undefined,
  };
  try {
    return await sendToRelay({ agent: AGENT_ID, message });
  } catch (error) {
    // The new relay finds this session by its status file.
    if (input.hook_event_name === 'SessionStart')
      (await import('../server/spawn-relay')).spawnRelay();
    throw error;
  }
}

async function relayEvent(): Promise<object | undefined> {
  const input = JSON.parse(await text(process.stdin));
  const socket = await Promise.race([send(input), setTimeout(SEND_TIMEOUT_MS)]);
  if (!socket || !ASKING_EVENTS.includes(input.hook_event_name)) return undefined;
  if (hidesDialog(input)) socket.setTimeout(SILENCE_TIMEOUT_MS, () => socket.destroy());
  return (await replyOf(socket)).output;
}

export async function runHook(): Promise<void> {
  const output = await relayEvent().catch(() => undefined);
  process.stdout.on('error', () => {});
  process.stdout.write(output ? JSON.stringify(output) : '', () => process.exit(0));
}
