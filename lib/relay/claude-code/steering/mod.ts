// A mod runs inside Claude Code, which loads this very file. It has no Node and no imports, only `$`.
// It takes two commands from the relay, a reply and a stop, and prints nothing when there is no relay.

/** The part of Claude Code's interface for mods that is used here. */
interface Api {
  clock: { after(ms: number, run: () => void): unknown };
  http: { fetch(url: string, init: object): Promise<{ ok: boolean; text: string }> };
  prompt: { submit(prompt: { text: string; asUser: true }): Promise<{ drop?: string }> };
  session: { id(): Promise<string>; usage(): Promise<{ cost?: { usd: number } }> };
  tool: { call(call: { tool: 'TaskStop'; task_id?: string }): Promise<unknown> };
  turn: { abort(turn: { turnId?: string }): Promise<unknown> };
}

interface ModEvent {
  isInteractive?: boolean;
  agentId?: string;
  turnId?: string;
}

interface Outcome {
  result?: { backgroundedByTurnAbort?: boolean; backgroundTaskId?: string };
}

type Handler = ($: Api, event: ModEvent, next: (event: ModEvent) => Promise<Outcome>) => unknown;

interface On {
  (event: string, handler: Handler): void;
  (event: string, matcher: { tool: string }, handler: Handler): void;
}

export type ModCommand = { type: 'stop' } | { type: 'reply'; text: string };

/** `setup` puts the socket's path here. */
const SOCKET_PATH = '<socket>';
const POLL_TIMEOUT_MS = 60_000;
const RETRY_MS = 2_000;

/** Counts the conversations of this terminal. 0 in a run without a terminal, which never polls. */
let conversation = 0;
let turnId: string | undefined;
let stops = 0;

async function post($: Api, route: string, fields: object): Promise<string | undefined> {
  try {
    const body = JSON.stringify({ sessionId: await $.session.id(), ...fields });
    const init = { method: 'POST', socketPath: SOCKET_PATH, timeoutMs: POLL_TIMEOUT_MS, body };
    const response = await $.http.fetch(`http://relay/${route}`, init);
    return response.ok ? response.text : undefined;
  } catch {
    return undefined;
  }
}

/** Resolves to the reason if Claude Code did not take the command. */
async function run($: Api, command: ModCommand): Promise<string | undefined> {
  try {
    if (command.type === 'reply')
      return (await $.prompt.submit({ text: command.text, asUser: true })).drop;
    stops += 1;
    await $.turn.abort({ turnId });
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

async function obey($: Api, text: string, from: number): Promise<void> {
  const { id, command } = JSON.parse(text);
  const refusal = from === conversation ? await run($, command) : 'The conversation was closed.';
  await post($, 'done', { id, refusal });
}

async function poll($: Api, from: number): Promise<void> {
  const text = await post($, 'next', {});
  // Not awaited, so that a stop gets past a reply that waits.
  if (text) void obey($, text, from);
  if (from === conversation) $.clock.after(text === undefined ? RETRY_MS : 1, () => poll($, from));
}

function listen($: Api): void {
  conversation += 1;
  const from = conversation;
  $.clock.after(1, () => poll($, from));
}

async function reportCost($: Api): Promise<void> {
  const usage = await $.session.usage().catch(() => undefined);
  await post($, 'cost', { cost: usage?.cost?.usd });
}

export function register(on: On): void {
  on('session.start', ($, event, next) => {
    if (event.isInteractive) listen($);
    return next(event);
  });
  // /clear and /resume keep the mod, and change the session's id.
  on('classic.SessionStart', ($, event, next) => {
    if (conversation > 0) listen($);
    return next(event);
  });
  on('turn.start', (_, event, next) => {
    if (!event.agentId) turnId = event.turnId;
    return next(event);
  });
  on('turn.complete', ($, event, next) => {
    if (conversation > 0) $.clock.after(1, () => reportCost($));
    return next(event);
  });
  // An abort only moves a command to the background, where its end would wake the model again.
  on('tool.call', { tool: 'Bash' }, async ($, event, next) => {
    const stopsBefore = stops;
    const outcome = await next(event);
    if (stops > stopsBefore && outcome.result?.backgroundedByTurnAbort) {
      const call = { tool: 'TaskStop', task_id: outcome.result.backgroundTaskId } as const;
      $.clock.after(1, () => $.tool.call(call).catch(() => {}));
    }
    return outcome;
  });
}
