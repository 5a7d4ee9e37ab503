// Runs in a process that Copilot starts for each session. Whatever fails, it prints nothing, and
// the terminal goes on asking as usual.
import { setTimeout } from 'node:timers/promises';
import * as v from 'valibot';
import { messageOf } from '../core/refusal';
import { replyOf, sendToRelay } from '../server/hook-client';
import { isCopilotInTerminal } from './locks';
import { AGENT_ID, CallSchema, type Dialog, type Report, type Result } from './messages';

const RETRY_MS = 1_000;
const REPORT_TIMEOUT_MS = 5_000;

const DIALOG_TYPES = new Map<string | undefined, Dialog['type']>([
  ['elicitation', 'form'],
  ['exit_plan_mode', 'plan'],
]);

type Method = (params: object) => Promise<{ success: boolean }>;

/** The part of Copilot's SDK that we use. Its published package would download a whole agent. */
interface SdkSession {
  sessionId: string;
  on(listener: (event: { type: string; data: Dialog['data'] }) => void): void;
  rpc: {
    permissions: { handlePendingPermissionRequest: Method };
    ui: { handlePendingElicitation: Method; handlePendingExitPlanMode: Method };
    send(params: { prompt: string }): Promise<unknown>;
    abort: Method;
  };
}

export type JoinSession = (config: { onPermissionRequest?(): object }) => Promise<SdkSession>;

/** Resolves to false if the terminal answered first. */
async function perform({ rpc }: SdkSession, input: unknown, open: Dialog[]): Promise<boolean> {
  const call = v.parse(CallSchema, input);
  if (call.type === 'message') return rpc.send({ prompt: call.text }).then(() => true);
  if (call.type === 'stop') {
    // An abort leaves a question or a plan on screen, where it can no longer be answered.
    for (const { type, data } of open) {
      const { requestId } = data;
      if (type === 'form')
        await rpc.ui.handlePendingElicitation({ requestId, result: { action: 'cancel' } });
      else await rpc.ui.handlePendingExitPlanMode({ requestId, response: { approved: false } });
    }
    return (await rpc.abort({})).success;
  }
  const { type, requestId, result } = call;
  const answer = {
    permission: () => rpc.permissions.handlePendingPermissionRequest({ requestId, result }),
    form: () => rpc.ui.handlePendingElicitation({ requestId, result }),
    plan: () => rpc.ui.handlePendingExitPlanMode({ requestId, response: result }),
  };
  return (await answer[type]()).success;
}

/** Takes the relay's calls, one at a time, for as long as the session lasts. */
export async function serveRelay(session: SdkSession): Promise<never> {
  const dialogs = new Map<string, Dialog>();

  async function report(poll?: Report['poll'], signal?: AbortSignal): Promise<object | undefined> {
    const message: Report = {
      sessionId: session.sessionId,
      sentAt: performance.timeOrigin + performance.now(),
      dialogs: [...dialogs.values()],
      poll,
    };
    try {
      const socket = await sendToRelay({ agent: AGENT_ID, message }, signal);
      // Only Copilot's own connection keeps this process alive.
      return (await replyOf(socket.unref())).output;
    } catch {
      return undefined;
    }
  }

  session.on(({ type: name, data }) => {
    const [subject, phase] = name.split('.');
    const type = DIALOG_TYPES.get(subject);
    if (!type) return;
    if (phase === 'requested') dialogs.set(data.requestId, { type, data });
    else if (phase === 'completed') dialogs.delete(data.requestId);
    void report(undefined, AbortSignal.timeout(REPORT_TIMEOUT_MS));
  });

  for (let result: Result | undefined; ; ) {
    const call = await report({ result });
    result = call
      ? await perform(session, call, [...dialogs.values()]).then(
          (isTaken) => ({ isTaken }),
          (error) => ({ error: messageOf(error) }),
        )
      : await setTimeout(RETRY_MS, undefined, { ref: false });
  }
}

/**
 * Copilot takes answers only from an extension with a permission handler, and asks the person
 * before it loads one. An unattended run would print that as a denial, so there we ask for nothing.
 */
export async function runExtension(joinSession: JoinSession): Promise<void> {
  if (isCopilotInTerminal(process.ppid))
    void serveRelay(await joinSession({ onPermissionRequest: () => ({ kind: 'no-result' }) }));
  else await joinSession({});
}
