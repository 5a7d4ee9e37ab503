// The process that Claude Code starts for each event. Whatever fails, it prints nothing and exits
// with 0, so the terminal goes on as if there were no hook.
import { readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { terminalVariables } from '../platform/terminal/address';
import { replyOf, sendToRelay } from '../server/hook-client';
import { AGENT_ID, ASKING_EVENTS, mayHideDialog } from './hook-events';
import type { HookInput, HookMessage } from './hook-message';

/** A relay that hangs stops taking messages once its buffer is full. */
const SEND_TIMEOUT_MS = 1_000;
/** How long a hook waits while the relay is silent and nobody is known to be asked. */
const PATIENCE_MS = { attended: 2_500, unattended: 400 };
const RECONNECT_MS = 250;

function messageOf(input: HookInput): HookMessage {
  const { env } = process;
  const attended = env.CLAUDE_CODE_SESSION_ATTENDED;
  return {
    input,
    hookId: `${process.pid}@${performance.timeOrigin}`,
    startedAt: performance.timeOrigin,
    isAttended: attended ? attended === '1' : !env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk'),
    pid: Number(env.CLAUDE_PID) || undefined,
    project: env.CLAUDE_PROJECT_DIR,
    profile: resolve(env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude')),
    terminal: terminalVariables(env),
  };
}

/** Whether a person is asked beside this hook. `undefined` if there is no status file to tell. */
function isAskedToo({ input, isAttended, profile, pid }: HookMessage): boolean | undefined {
  if (mayHideDialog(input, isAttended)) return false;
  try {
    const file = join(profile, 'sessions', `${pid}.json`);
    return JSON.parse(readFileSync(file, 'utf8')).status === 'waiting';
  } catch {
    return undefined;
  }
}

function send(message: HookMessage): Promise<Socket | undefined> {
  const sent = sendToRelay({ agent: AGENT_ID, message }).catch(() => undefined);
  return Promise.race([sent, sleep(SEND_TIMEOUT_MS, undefined)]);
}

/** Resolves once the hook holds Claude Code up for nobody's sake, as when the relay hangs. */
async function losePatience(socket: Socket, message: HookMessage): Promise<object> {
  const pause = PATIENCE_MS[message.isAttended ? 'attended' : 'unattended'] / 2;
  // It takes two misses in a row, because the status is `busy` for a moment between two dialogs.
  for (let misses = 0; misses < 2 && !socket.destroyed; ) {
    const heard = socket.bytesRead;
    await sleep(pause);
    const isWanted = socket.bytesRead > heard || (isAskedToo(message) ?? message.isAttended);
    misses = isWanted ? 0 : misses + 1;
  }
  return {};
}

/** A relay that is restarted under a dialog hears of the request again, and can still answer it. */
async function awaitAnswer(first: Socket, message: HookMessage): Promise<object | undefined> {
  let socket: Socket | undefined = first;
  do {
    const reply: { output?: object } | undefined =
      socket &&
      (await Promise.race([replyOf(socket), losePatience(socket, message)]).catch(() => undefined));
    if (reply) return reply.output;
    await sleep(RECONNECT_MS);
    socket = await send(message);
  } while (isAskedToo(message));
  return undefined;
}

async function relayEvent(): Promise<object | undefined> {
  const message = messageOf(JSON.parse(await text(process.stdin)));
  const event = message.input.hook_event_name;
  const socket = await send(message);
  // The new relay finds this session by its status file.
  if (!socket && event === 'SessionStart') (await import('../server/spawn-relay')).spawnRelay();
  // An SDK's host gets its form at once.
  const isHostsForm = event === 'Elicitation' && !message.isAttended;
  if (!socket || !ASKING_EVENTS.includes(event) || isHostsForm) return undefined;
  return awaitAnswer(socket, message);
}

export async function runHook(): Promise<void> {
  const output = await relayEvent().catch(() => undefined);
  process.stdout.on('error', () => {});
  process.stdout.write(output ? JSON.stringify(output) : '', () => process.exit(0));
}
